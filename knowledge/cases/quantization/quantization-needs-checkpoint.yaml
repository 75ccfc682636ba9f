title: The method cannot quantize at load
family: quantization
affected: any
signatures:
  - 'dynamic quantization is not supported'
  - 'only supports (?:fp8|int8)-serialized checkpoint'
  - 'checkpoint that was not serialized fp8'
  - 'requires a serialized checkpoint'
cause: >-
  This method needs weights and scales that were quantized beforehand, and the checkpoint does not declare
  them.
fixes:
  - summary: Remove --quantization, so that the method is read from the checkpoint.
    kind: args
    safety: safe
    args:
      --quantization: false
  - summary: Serve a checkpoint that was exported in this format, with its quantization config.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/model_executor/layers/quantization/fp8.py
example: |
  ValueError: NVFP4 quantization was selected, dynamic quantization is not supported.
