title: config.json has no architectures
family: model-config
engines: [vllm, sglang]
affected: any
signatures:
  - No model architectures are specified
  - Model architectures (?:\[\]|None) (?:are not|failed)
  - 'architectures.{0,200}?TypeError: \W{0,3}NoneType\W{0,3} object is not (?:iterable|subscriptable)'
cause: config.json has no architectures entry, so the engine cannot pick a model class.
fixes:
  - summary: Add architectures to config.json, or pass it with {{ "--json-model-override-args" if engine == "sglang" else "--hf-overrides" }} (DeepSeek-VL2 needs DeepseekVLV2ForCausalLM).
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [architectures]}}
    command: "{{ \"--json-model-override-args\" if engine == \"sglang\" else \"--hf-overrides\" }} '{\"architectures\": [\"CLASS_NAME\"]}'"
  - summary: Upgrade {{ engine_name }} to the latest release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/14105
  - https://github.com/vllm-project/vllm/issues/12118
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/models/registry.py
example: |
  ValueError: No model architectures are specified
