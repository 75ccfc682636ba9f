title: Code runs outside the engine's configuration context
family: engine-bug
affected: any
signatures:
  - 'Current vLLM config is not set'
  - 'Global server args is not set yet'
cause: >-
  A layer was built before the engine had set its global configuration. A plugin, a model file or a
  calling framework is out of step with this release.
fixes:
  - summary: Upgrade {{ engine_name }} and the plugin or framework around it to matching versions.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: In your own code, build layers inside set_current_vllm_config(...).
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/vllm.py
example: |
  AssertionError: Current vLLM config is not set.
