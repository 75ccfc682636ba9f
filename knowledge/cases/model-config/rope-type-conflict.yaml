title: rope_scaling names two different types
family: model-config
engines: [vllm, sglang]
affected: any
signatures:
  - Found conflicts between \W{0,3}rope_type=(?P<new>\w+).{0,40}?type=(?P<old>\w+)
cause: rope_scaling has rope_type {{ new }} and type {{ old }}. Another transformers version wrote or rewrote the config.
fixes:
  - summary: In config.json, remove the legacy "type" from rope_scaling, under text_config too, and keep "rope_type" and the other fields.
    kind: config
    safety: manual
    operator: {name: remove_config, arguments: {keys: [rope_scaling.type]}}
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that it requires; or pin transformers to the version of your release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/pull/10471
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/config.py
example: |
  ValueError: Found conflicts between 'rope_type=default' (modern field) and 'type=mrope' (legacy field).
