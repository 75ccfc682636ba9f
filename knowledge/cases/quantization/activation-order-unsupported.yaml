title: Activation-ordered weights are not supported
family: quantization
affected: any
signatures:
  - 'activation ordering .{0,60}no longer supported'
  - '(?:desc_act|actorder).{0,80}(?:no longer|not) supported'
  - 'not supported? (?:with|GPTQ with) (?:actorder|desc_act)'
cause: >-
  The checkpoint was quantized with desc_act (group activation order), which reorders its columns, and
  this kernel or release does not handle that.
fixes:
  - summary: Serve a checkpoint quantized with desc_act=False or static actorder, or an AWQ one.
    kind: other-model
    safety: manual
  - summary: Stay on an older engine release that supports it.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/utils/gptq_utils.py
example: |
  ValueError: Compressed-tensors group/dynamic activation ordering (actorder=group) is no longer supported.
