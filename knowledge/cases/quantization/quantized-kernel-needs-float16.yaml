title: A quantized kernel was fed bfloat16
family: quantization
affected: any
signatures:
  - 'expected scalar type Half but found BFloat16'
  - 'expected scalar type BFloat16 but found Half'
  - '(?:params dtype|Parameter data type) must be (?:torch\.)?float16'
  - 'float16 is required for'
  - 'Only half is currently supported'
  - 'only supports? float16 (?:input|activations)'
context:
  - 'awq|gptq|marlin|quantiz|aqlm|int4|w4a16'
cause: >-
  The quantized kernel and its scales disagree about the dtype: part of the path works in float16 while
  the model runs in bfloat16.
fixes:
  - summary: Run in float16, which the quantized kernels expect; its range is smaller than bfloat16's.
    kind: args
    safety: tradeoff
    command: --dtype float16
    args:
      --dtype: float16
    gives_up: dtype
  - summary: Upgrade {{ engine_name }}, whose Marlin kernels handle both dtypes.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/layers/quantization/compressed_tensors/schemes/compressed_tensors_w4a16_24.py
example: |2
    File "sglang/srt/layers/quantization/awq.py", line 700, in apply
  RuntimeError: expected scalar type Half but found BFloat16
