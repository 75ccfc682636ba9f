title: The host cache is smaller than the GPU cache
family: memory
engines:
  - sglang
affected: any
signatures:
  - 'host memory should be larger than the device memory'
cause: The hierarchical cache mirrors the GPU's KV pool, so its host part must be the larger one.
fixes:
  - summary: Raise --hicache-size or --hicache-ratio, or lower --mem-fraction-static.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/sgl-project/sglang/blob/v0.5.5/python/sglang/srt/mem_cache/memory_pool_host.py
example: |
  AssertionError: The host memory should be larger than the device memory with the current protocol
