title: The checkpoint quantizes the MoE router
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?P<tensor>[\w.]{1,150}mlp\.gate\.(?:qweight|qzeros|g_idx|scales|weight_scale|weight_packed))\b'
cause: The engine keeps the expert router in full precision, but this checkpoint quantized it ({{ tensor }}).
fixes:
  - summary: 'Upgrade {{ engine_name }} to the latest release, which may load a quantized router.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Quantize again with mlp.gate in the ignore list, or use the publisher's own quantization.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/25029
example: |
  KeyError: 'layers.7.mlp.gate.qweight'
