title: Sleep mode cannot be used here
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'Sleep mode is not supported on current platform'
  - 'Sleep mode can only be used for one instance per process'
  - 'c[ua]mem allocator is not (?:available|supported)'
cause: >-
  Sleep mode needs vLLM's own allocator, which exists on some platforms only and serves one engine per
  process.
fixes:
  - summary: >-
      Remove --enable-sleep-mode (enable_sleep_mode=False), or give each engine a process of its own.
    kind: args
    safety: tradeoff
    args:
      --enable-sleep-mode: false
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: Sleep mode is not supported on current platform.
