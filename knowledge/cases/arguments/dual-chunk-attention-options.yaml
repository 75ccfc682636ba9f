title: Dual chunk attention needs its own settings
family: arguments
affected: any
signatures:
  - 'Cuda graph is not supported with DualChunkFlashAttention'
  - 'DualChunkFlashAttention is not supported on V1'
  - 'Dual chunk attention is enabled, but attention backend'
cause: >-
  The million-token Qwen checkpoints enable dual chunk attention, which runs only in its own back end,
  without CUDA graphs.
fixes:
  - summary: Select that back end in the V0 engine (vLLM 0.10 at most), with --enforce-eager.
    kind: args
    safety: tradeoff
    command: VLLM_ATTENTION_BACKEND=DUAL_CHUNK_FLASH_ATTN VLLM_USE_V1=0 vllm serve MODEL --enforce-eager
    engines:
      - vllm
  - summary: Select that back end.
    kind: args
    safety: tradeoff
    command: --attention-backend dual_chunk_flash_attn
    engines:
      - sglang
    args:
      --attention-backend: dual_chunk_flash_attn
  - summary: Remove dual_chunk_attention_config from config.json, and stay within the native context.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/engine/arg_utils.py
example: |
  AssertionError: Cuda graph is not supported with DualChunkFlashAttention.
