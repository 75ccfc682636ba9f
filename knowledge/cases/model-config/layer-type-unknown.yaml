title: layer_types holds a kind that transformers does not know
family: model-config
affected: any
signatures:
  - layer_types\W{0,3} entries must be in
cause: config.json lists a kind of layer that the installed transformers does not allow.
fixes:
  - summary: Upgrade transformers, together with {{ engine_name }}.
    kind: package
    safety: risky
    command: pip install -U transformers
  - summary: Compare config.json with the original model's and restore what differs, or re-download it.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [layer_types]}}
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/configuration_utils.py
example: |
  ValueError: The `layer_types` entries must be in ('full_attention', 'sliding_attention')
