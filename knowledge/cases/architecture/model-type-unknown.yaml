title: transformers does not know the model type
family: architecture
affected: any
signatures:
  - has model type \W{0,3}(?P<type>[\w.-]+)\W{0,3} but Transformers does not recognize
  - Transformers does not recognize this architecture
  - 'Unrecognized model (?:identifier|type for subconfig): (?P<type>[\w-]+)'
cause: The installed transformers and engine have no config class for {% if type %}model_type {{ type }}{% else %}this model type{% endif %}. Usually the model is newer than both.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release (or its nightly build), which brings the model code and a matching transformers.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Upgrade transformers, from source if the model is only days old. A model that ships its own code needs --trust-remote-code instead.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/vllm-project/vllm/issues/19793
  - https://github.com/vllm-project/vllm/issues/36217
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/models/auto/configuration_auto.py
example: |
  ValueError: The checkpoint you are trying to load has model type `glm4_moe` but Transformers does not recognize this architecture.
