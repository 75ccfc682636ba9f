title: TensorRT-LLM's KV cache cannot hold one sequence
family: memory
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'maxTokensInPagedKvCache (?:\(\d+\) )?must be large enough'
  - 'Impossible to fit in any sequence in kvCache'
cause: The paged KV cache is smaller than one sequence of the length that the engine was built for.
fixes:
  - summary: Raise kv_cache_free_gpu_mem_fraction, and raise or remove max_tokens_in_paged_kv_cache.
    kind: args
    safety: tradeoff
  - summary: >-
      Build the engine with a smaller max_seq_len (max_input_len and max_output_len) and max_batch_size.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/59
  - https://github.com/NVIDIA/TensorRT-LLM/issues/494
example: |
  [TensorRT-LLM][ERROR] Assertion failed: maxTokensInPagedKvCache (512) must be large enough to process at least 1 sequence
