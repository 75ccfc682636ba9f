title: Parts of a fused layer are quantized differently
family: quantization
affected: any
signatures:
  - 'Detected some but not all shards of (?P<layer>\S+) are quantized'
  - 'Found (?:a )?different quantization (?:schemes|configurations)'
  - 'requires consistent quant config'
  - 'Mixed quant_algo within fused layer'
cause: >-
  The engine fuses q, k and v, and gate and up, into one matrix each, so their parts need the same scheme.
  This checkpoint mixes them{{ " in %s" % layer if layer }}.
fixes:
  - summary: >-
      Quantize again with the same scheme for all parts of a fused layer, or correct the ignore list
      (modules_to_not_convert) in config.json if it names only some.
    kind: checkpoint
    safety: manual
  - summary: Upgrade {{ engine_name }}, in case the layer names are mapped wrongly.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/utils/gptq_utils.py
example: |
  ValueError: Detected some but not all shards of model.layers.3.self_attn.qkv_proj are quantized.
