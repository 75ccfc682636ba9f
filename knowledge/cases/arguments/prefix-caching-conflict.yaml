title: Prefix caching conflicts with the model or another option
family: arguments
affected: any
signatures:
  - 'Prefix caching is (?:currently )?not supported (?:with|for)'
  - 'does not support prefix caching'
  - 'Sliding window is not allowed with prefix caching'
  - 'requires radix cache to be disabled'
cause: This release cannot reuse cached prefixes with this kind of model or feature.
fixes:
  - summary: Turn prefix caching off (remove --enable-prefix-caching); repeated prompts are recomputed.
    kind: args
    safety: tradeoff
    command: --no-enable-prefix-caching
    engines:
      - vllm
    args:
      --enable-prefix-caching: false
      --no-enable-prefix-caching: true
  - summary: Turn the radix cache off; repeated prompts are recomputed.
    kind: args
    safety: tradeoff
    command: --disable-radix-cache
    engines:
      - sglang
    args:
      --disable-radix-cache: true
  - summary: Upgrade {{ engine_name }}, or use --disable-sliding-window where the message offers it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/config/cache.py
example: |
  NotImplementedError: Prefix caching is not supported with sliding window.
