title: Asymmetric quantization is not supported for experts
family: quantization
affected: any
signatures:
  - 'Only symmetric quantization is supported for (?:W4A8 )?MoE'
cause: The experts were quantized with zero points, and this MoE kernel takes symmetric weights only.
fixes:
  - summary: Serve or make a checkpoint with symmetric quantization (W4A16, not W4A16_ASYM).
    kind: other-model
    safety: manual
  - summary: Upgrade {{ engine_name }}, in case a later MoE kernel takes zero points.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/compressed_tensors/compressed_tensors_moe/compressed_tensors_moe_w4a16_flydsl.py
example: |
  AssertionError: Only symmetric quantization is supported for MoE
