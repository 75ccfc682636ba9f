title: No kernel matches the compressed-tensors scheme
family: quantization
affected: any
signatures:
  - 'No compressed-tensors compatible scheme was found'
  - 'Unsupported FusedMoe scheme'
  - 'For (?:FP8 |INT8 )?Fused MoE layers?, (?:only|we require)'
  - 'CompressedTensors\w{0,20}\)? is not supported now'
cause: >-
  This mix of bits, strategy and activation quantization has no implementation in this release, or none on
  this GPU.
fixes:
  - summary: Upgrade {{ engine_name }}, which supports more schemes.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Quantize again with a preset scheme such as W4A16, W8A8 or FP8_DYNAMIC, or serve another checkpoint.
    kind: other-model
    safety: manual
sources:
  - https://github.com/Tencent/AngelSlim/issues/171
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/quark/quark_moe.py
example: |
  NotImplementedError: No compressed-tensors compatible scheme was found.
