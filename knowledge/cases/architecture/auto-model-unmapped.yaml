title: transformers has no model class for this config
family: architecture
affected: any
signatures:
  - Unrecognized configuration class .{0,300}?(?P<cls>\w{1,60}Config)\W{0,3} for this kind of AutoModel
cause: The engine has no class of its own for {{ cls }} and asked an Auto class of transformers, which has none for it either.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, together with transformers.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: For a model with its own code, check that auto_map in config.json lists the Auto class, and pass --trust-remote-code. Otherwise use a supported model.
    kind: config
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/models/auto/auto_factory.py
example: |
  ValueError: Unrecognized configuration class <class 'acme.AcmeVLConfig'> for this kind of AutoModel: AutoModelForCausalLM.
