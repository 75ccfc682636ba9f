title: LoRA cannot be applied to this quantization
family: quantization
engines:
  - vllm
affected: any
signatures:
  - 'LoRA is not supported with quantized models'
  - 'Unsupported base layer: '
  - 'LoRA is not supported with moe_backend'
cause: This release cannot attach adapters to layers quantized in this way.
fixes:
  - summary: Upgrade vLLM.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Merge the adapter into the unquantized model and quantize the result.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/lora/layers/utils.py
example: |
  ValueError: LoRA is not supported with quantized models yet.
