title: GPTQ or AWQ tensors reach a layer built unquantized
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?P<tensor>[\w.]{1,150}\.(?:qweight|qzeros|g_idx|scales))\b'
unless:
  - 'mlp\.gate\.(?:qweight|qzeros|g_idx|scales)'
cause: '{{ tensor }} is a packed GPTQ or AWQ tensor, but the engine built that layer unquantized. It does not support this quantization for the model, or quantization_config is missing or excludes the layer.'
fixes:
  - summary: 'Upgrade {{ engine_name }} to a release that supports GPTQ or AWQ for this architecture.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Restore quantization_config in config.json, or name the method with --quantization gptq or --quantization awq.
    kind: config
    safety: manual
    operator: {name: describe_quantization}
sources:
  - https://github.com/vllm-project/vllm/pull/28663
  - https://github.com/vllm-project/vllm/issues/1682
example: |
  KeyError: 'layers.1.mlp.down_proj.qzeros'
