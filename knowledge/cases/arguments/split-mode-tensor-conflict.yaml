title: Tensor splitting conflicts with another option
family: arguments
engines:
  - llama.cpp
affected: any
signatures:
  - 'SPLIT_MODE_TENSOR requires flash_attn'
  - 'simultaneous use of SPLIT_MODE_TENSOR and KV cache quantization'
cause: --split-mode tensor needs flash attention and an unquantized KV cache.
fixes:
  - summary: Turn flash attention on and keep the cache in f16.
    kind: args
    safety: tradeoff
    command: --flash-attn on --cache-type-k f16 --cache-type-v f16
    args:
      --flash-attn: on
      --cache-type-k: f16
      --cache-type-v: f16
  - summary: Split by layers instead.
    kind: args
    safety: tradeoff
    command: --split-mode layer
    args:
      --split-mode: layer
sources:
  - https://github.com/ggml-org/llama.cpp/issues/24015
example: |
  llama_init_from_model: simultaneous use of SPLIT_MODE_TENSOR and KV cache quantization not implemented
