title: rope_scaling has no factor
family: model-config
affected: any
signatures:
  - assert \W{0,3}factor\W{0,3} in rope_scaling
  - "KeyError: ['\"]factor['\"]"
  - Dynamic rope scaling must contain either
cause: The engine takes every rope_scaling to have a factor. M-RoPE (Qwen2-VL), LongRoPE (Phi-3) and transformers 5's default entry have none.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that it requires (Qwen2-VL needs vLLM 0.6.3 and transformers 4.45.2 or later).
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: If you added rope_scaling to config.json yourself, give it a factor; otherwise restore the original.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [rope_scaling, rope_parameters]}}
sources:
  - https://github.com/vllm-project/vllm/issues/8281
  - https://github.com/vllm-project/vllm/pull/9250
  - https://github.com/sgl-project/sglang/pull/14627
example: |2
      assert "factor" in rope_scaling
  AssertionError
