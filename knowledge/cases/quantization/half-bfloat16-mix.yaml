title: One kernel received both float16 and bfloat16
family: quantization
affected: any
signatures:
  - 'expected scalar type (?:Half|BFloat16) but found (?:Half|BFloat16)'
confidence: possible
cause: >-
  A kernel got tensors in two dtypes. Most often the checkpoint is AWQ or GPTQ, whose kernels work in
  float16, while the model runs in bfloat16.
fixes:
  - summary: Run in float16, which the quantized kernels expect; its range is smaller than bfloat16's.
    kind: args
    safety: tradeoff
    command: --dtype float16
    args:
      --dtype: float16
    gives_up: dtype
  - summary: Upgrade {{ engine_name }}, where the cast may be fixed.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
example: |
  RuntimeError: expected scalar type Half but found BFloat16
