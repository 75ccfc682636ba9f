title: A config value is null where the engine needs a number
family: model-config
affected: any
signatures:
  - 'TypeError: (?:unsupported operand type|.{1,4} not supported between instances).{0,60}?NoneType|int\(\) argument must be .{0,80}?NoneType'
context:
  - \b(?:hf_|hf_text_|text_)?config\.(?:sliding_window|max_position|num_\w+|\w+_size|rope_\w+)|_get_and_verify_max_len
confidence: possible
generic: true
cause: The engine computed with a value of config.json that is null or absent. The last frame names it.
fixes:
  - summary: Set that value in config.json to the original model's.
    kind: config
    safety: manual
    operator: {name: reconcile_config}
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that it requires.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/18573
example: |2
      window = min(config.sliding_window, limit)
  TypeError: '<' not supported between instances of 'int' and 'NoneType'
