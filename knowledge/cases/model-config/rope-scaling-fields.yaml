title: The config class rejects the fields of rope_scaling
family: model-config
affected: any
signatures:
  - rope_scaling\W{0,3} must be a dictionary with
confidence: possible
cause: rope_scaling in config.json has fields that the installed config class does not know. The checkpoint is usually newer than transformers.
fixes:
  - summary: Upgrade transformers, together with {{ engine_name }}.
    kind: package
    safety: risky
    command: pip install -U transformers
  - summary: If rope_scaling was edited or overridden, give it exactly the fields that the message lists.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [rope_scaling, rope_parameters]}}
sources:
  - https://github.com/meta-llama/llama3/issues/299
example: |
  ValueError: `rope_scaling` must be a dictionary with two fields, `type` and `factor`, got {'type': 'yarn', 'factor': 4.0, 'beta_fast': 32}
