title: The model has no bitsandbytes support
family: quantization
affected: any
signatures:
  - 'Model (?P<name>\w+) does not support BitsAndBytes quantization'
  - 'does not support BNB quantization'
  - 'BitsAndBytes loader does not support'
cause: This release cannot map bitsandbytes weights onto {{ name or "this model" }}.
fixes:
  - summary: Upgrade {{ engine_name }}, which supports bitsandbytes for more models.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Serve the unquantized checkpoint, or an AWQ or GPTQ one.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/model_loader/bitsandbytes_loader.py
example: |
  AttributeError: Model PhiMoEForCausalLM does not support BitsAndBytes quantization yet.
