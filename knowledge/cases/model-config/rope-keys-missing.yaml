title: rope_scaling lacks a key that its type needs
family: model-config
affected: any
signatures:
  - Missing required keys in \W{0,3}rope_\w+\W{0,3} for .{0,40}?\{\W{0,3}(?P<key>\w+)
  - "KeyError: ['\"](?P<key>original_max_position_embeddings|low_freq_factor|high_freq_factor|short_factor|long_factor|mrope_section)"
  - rope_type \W{0,3}mrope\W{0,3} requires \W{0,3}(?P<key>mrope_section)
cause: The RoPE settings have no {{ key }}, which their type requires.
fixes:
  - summary: Add {{ key }} to rope_scaling (rope_parameters) in config.json or in your override, with the model card's value. An override replaces the whole dictionary.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [rope_scaling, rope_parameters]}}
  - summary: Upgrade {{ engine_name }} to the latest release if the config is the original.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/sgl-project/sglang/pull/14772
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/modeling_rope_utils.py
example: |
  KeyError: 'original_max_position_embeddings'
