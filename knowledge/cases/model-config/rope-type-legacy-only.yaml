title: rope_scaling has only the old key for its type
family: model-config
affected: any
signatures:
  - "KeyError: ['\"]rope_type"
  - rope_(?:scaling|parameters) (?:should|must) have a \W{0,3}(?:type\W{0,3} or \W{0,3})?rope_type
cause: rope_scaling has no rope_type. It uses the older key, type, or names no type at all.
fixes:
  - summary: Add "rope_type" to rope_scaling in config.json or in your override, with the value that "type" has.
    kind: config
    safety: manual
  - summary: Upgrade {{ engine_name }} and transformers (4.43.2 or later), which accept both keys.
    kind: package
    safety: risky
sources:
  - https://github.com/sgl-project/sglang/issues/746
  - https://github.com/huggingface/transformers/issues/32167
  - https://github.com/vllm-project/vllm/issues/10537
example: |
  KeyError: 'rope_type'
