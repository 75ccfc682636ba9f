title: No room is left for the Mamba state cache
family: memory
engines:
  - sglang
affected: any
signatures:
  - 'state cache is too small to serve any requests'
  - 'Not enough GPU memory for hybrid \S{0,30} state cache'
  - 'Not enough space for mamba (?:cache|ping pong)'
cause: >-
  A hybrid model keeps a recurrent state per request, and the memory left after the weights holds too few
  of them.
fixes:
  - summary: Raise --mem-fraction-static or --mamba-full-memory-ratio.
    kind: args
    safety: tradeoff
    command: --mem-fraction-static 0.9
    args:
      --mem-fraction-static: '0.9'
  - summary: Lower --max-running-requests, or use more GPUs.
    kind: args
    safety: tradeoff
    command: --max-running-requests 8
    args:
      --max-running-requests: '8'
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/mem_cache/kv_cache_configurator.py
example: |
  RuntimeError: Hybrid (mamba/linear-attention) state cache is too small to serve any requests. max_mamba_cache_size=2
