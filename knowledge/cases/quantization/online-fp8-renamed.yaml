title: --quantization fp8 no longer quantizes at load
family: quantization
engines:
  - vllm
affected: any
signatures:
  - 'no longer supports online quantization'
cause: The fp8 method now only loads FP8 checkpoints. Quantizing at load has names of its own.
fixes:
  - summary: Ask for online quantization by its new name.
    kind: args
    safety: safe
    command: --quantization fp8_per_tensor
    args:
      --quantization: fp8_per_tensor
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/fp8.py
example: |
  ValueError: The `fp8` quantization method no longer supports online quantization.
