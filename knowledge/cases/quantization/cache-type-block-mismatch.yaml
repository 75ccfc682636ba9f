title: The quantized cache does not divide the head size
family: quantization
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - '[KV] cache type (?P<type>\w+) with block size \d+ does not divide n_embd_head'
  - 'n_embd_head_[kv]\w{0,4} % ggml_blck_size\(type_[kv]\) == 0'
cause: >-
  A quantized KV cache stores blocks of 32 values, and this model's head size is not a multiple of that.
fixes:
  - summary: Keep the cache in f16; it takes more memory.
    kind: args
    safety: tradeoff
    command: --cache-type-k f16 --cache-type-v f16
    engines:
      - llama.cpp
    args:
      --cache-type-k: f16
      --cache-type-v: f16
  - summary: Keep the cache in f16; it takes more memory.
    kind: env
    safety: tradeoff
    command: export OLLAMA_KV_CACHE_TYPE=f16
    engines:
      - ollama
    env:
      OLLAMA_KV_CACHE_TYPE: f16
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-context.cpp
example: |
  llama_init_from_model: K cache type q8_0 with block size 32 does not divide n_embd_head_k=80
