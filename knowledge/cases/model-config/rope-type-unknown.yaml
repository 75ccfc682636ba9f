title: The engine does not implement this RoPE scaling
family: model-config
affected: any
signatures:
  - Unknown RoPE scaling type \W{0,3}(?P<kind>\w+)
  - rope scaling type (?P<kind>\w+) is not implemented
  - type field must be one of \[[^\]]{0,80}\], got (?P<kind>\w+)
cause: The config asks for RoPE scaling of type {{ kind }}, which this engine or transformers version does not know.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, together with transformers.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Check the type in rope_scaling of config.json against the model card, or pin the earlier --revision of the model. "su" is the old name of "longrope".
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [rope_scaling, rope_parameters]}}
sources:
  - https://github.com/huggingface/text-generation-inference/issues/2172
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/rotary_embedding/__init__.py
example: |
  ValueError: `rope_scaling`'s type field must be one of ['su', 'yarn'], got longrope
