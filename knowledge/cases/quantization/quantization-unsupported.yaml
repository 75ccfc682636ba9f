title: The quantization cannot be used here
family: quantization
affected: any
signatures:
  - '(?:Error|Exception): .{0,100}(?:quantization|quantized|\b(?:awq|gptq|fp8|nvfp4|mxfp4|int4|int8|marlin|w\da\d+|bitsandbytes)\b).{0,80}(?:not (?:yet |currently )?(?:supported|implemented|compatible)|only support|unsupported)'
  - '(?:Error|Exception): .{0,80}(?:unsupported|not support|only supports?) .{0,60}(?:quant|\b(?:awq|gptq|fp8|nvfp4|mxfp4|marlin)\b)'
  - 'not implemented for \W?Float[48]_e'
confidence: possible
generic: true
cause: This release cannot run the checkpoint's quantization with this model, GPU or set of options.
fixes:
  - summary: Upgrade {{ engine_name }}, since quantization support grows with each release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Serve another checkpoint of the model: the unquantized BF16 one, or a quantization that this GPU and
      engine run, such as GPTQ or AWQ.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/compressed_tensors/schemes/compressed_tensors_w8a8_fp8.py
example: |
  NotImplementedError: W4A8 quantization is not supported for this layer type.
