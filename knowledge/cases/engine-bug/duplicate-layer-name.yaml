title: Two attention layers register the same name
family: engine-bug
engines:
  - vllm
affected: any
signatures:
  - 'Duplicate layer name: '
cause: >-
  A model passes no distinct prefix to its attention layers, or two models were built with one
  configuration.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: In a custom model, pass a unique prefix to every Attention and FusedMoE layer.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/models/kimi_k3/amd/kda.py
example: |
  ValueError: Duplicate layer name: .attn
