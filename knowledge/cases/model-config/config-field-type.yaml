title: A config value has the wrong type
family: model-config
affected: transformers>=5
signatures:
  - Field \W{0,3}(?P<key>\w+)\W{0,3} expected (?P<want>\w+), got
  - Validation error for field \W{0,3}(?P<key>\w+)
cause: 'transformers 5 checks the types in config.json, and {{ key }} fails{% if want %}: it must be {{ want }}{% endif %}.'
fixes:
  - summary: Write {{ key }} in config.json with the expected type, for instance 1.0 instead of 1.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: ['{{ key }}']}}
  - summary: Upgrade transformers, whose later releases accept more forms.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/sgl-project/sglang/issues/26674
  - https://github.com/huggingface/transformers/pull/45019
example: |
  TypeError: Field 'logits_scaling' expected float, got int (value: 8)
