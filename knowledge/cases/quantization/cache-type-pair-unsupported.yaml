title: Flash attention was not built for this pair of cache types
family: quantization
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'Unsupported KV type combination'
  - 'Compile with \w{4,5}_CUDA_FA_ALL_QUANTS'
cause: >-
  A default CUDA build has flash attention kernels only for equal K and V cache types of f16, q8_0 or
  q4_0.
fixes:
  - summary: Use the same type for both caches.
    kind: args
    safety: tradeoff
    command: --cache-type-k q8_0 --cache-type-v q8_0
    args:
      --cache-type-k: q8_0
      --cache-type-v: q8_0
  - summary: Build llama.cpp with -DGGML_CUDA_FA_ALL_QUANTS=ON.
    kind: package
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/ml/backend/ggml/ggml/src/ggml-cuda/fattn.cu
example: |
  Unsupported KV type combination for head_size 128.
