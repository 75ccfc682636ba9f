title: Quantization scales reach a layer built without them
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?P<tensor>[\w.]{1,150}[._](?:weight_scale(?:_inv|_2)?|input_scale|weight_packed|weight_zero_point|weight_shape|[kv]_scale|kv_scale))\b'
unless:
  - 'mlp\.gate\.weight_(?:scale|packed)'
cause: The checkpoint has {{ tensor }}, but the engine built that layer without it. quantization_config is missing or disagrees with the tensors, or this version lacks the scheme for this layer.
fixes:
  - summary: 'Upgrade {{ engine_name }} to a release that supports this quantization scheme for the model.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Make quantization_config in config.json match the tensors and drop a --quantization flag that names another method; for BF16 weights, convert again without the scales.
    kind: config
    safety: manual
    operator: {name: describe_quantization}
sources:
  - https://github.com/sgl-project/sglang/issues/3604
  - https://github.com/vllm-project/llm-compressor/issues/959
example: |
  KeyError: 'model.layers.5.self_attn.o_proj.weight_scale_inv'
