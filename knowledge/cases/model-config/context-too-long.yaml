title: The requested context exceeds the model's
family: model-config
engines: [vllm, sglang]
affected: any
signatures:
  - (?:max.model.len|context.length) \((?P<asked>\d+)\) is greater than the derived \w+ \((?:\w+=)?(?P<limit>\d+)
cause: The context was set to {{ asked }} tokens, but the model's config allows {{ limit }}.
fixes:
  - summary: Lower {{ flag("context") }} to {{ limit }}. Longer prompts will be refused.
    kind: args
    safety: tradeoff
    command: '{{ flag("context") }} {{ limit }}'
    args:
      '{{ flag("context") }}': '{{ limit }}'
    gives_up: context
  - summary: If the model card documents a longer context, add its rope_scaling (YaRN) to config.json or with {{ "--json-model-override-args" if engine == "sglang" else "--hf-overrides" }}. {{ "SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN" if engine == "sglang" else "VLLM_ALLOW_LONG_MAX_MODEL_LEN" }}=1 only lifts the check, and is safe only if the config understates the trained length.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/pull/7080
  - https://github.com/sgl-project/sglang/pull/1778
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: User-specified max_model_len (65536) is greater than the derived max_model_len (max_position_embeddings=32768 or model_max_length=None in model's config.json).
