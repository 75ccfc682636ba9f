title: The model's own config class rejects transformers 5's RoPE keys
family: model-config
affected: any
signatures:
  - rope_scaling\W{0,3} must be a dictionary with (?:with )?\w+ fields.{0,2500}?rope_theta
context:
  - rope_theta
unless:
  - freq_factor
cause: transformers 5, or the engine's shim for it, puts rope_theta into rope_scaling. The model's own config class accepts only its original keys.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, or use one built on transformers 4 (transformers<5).
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: In a copy of the model's configuration file, drop rope_theta from rope_scaling before _rope_scaling_validation runs. If transformers has the model built in, omit --trust-remote-code.
    kind: config
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/27225
  - https://github.com/sgl-project/sglang/issues/26674
example: |
  ValueError: `rope_scaling` must be a dictionary with two fields, `type` and `factor`, got {'type': 'linear', 'factor': 2.0, 'rope_theta': 10000.0}
