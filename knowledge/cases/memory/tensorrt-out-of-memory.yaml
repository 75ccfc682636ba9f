title: TensorRT-LLM ran out of GPU memory
family: memory
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'Cuda Runtime \(out of memory\)'
  - 'Error Code \d+: OutOfMemory'
  - 'CUDA runtime error in .{0,160}?: out of memory'
  - 'Requested amount of GPU memory \(\d+ bytes\) could not be allocated'
  - 'Executor creation failed due to insufficient GPU memory'
cause: >-
  The engine, its activation buffers and the KV cache together exceed the GPU. The buffers follow the
  limits that the engine was built or started with.
fixes:
  - summary: >-
      Lower max_batch_size, max_num_tokens and max_seq_len, and kv_cache_free_gpu_memory_fraction.
    kind: args
    safety: tradeoff
  - summary: Use more GPUs with a larger --tp_size, or a quantized checkpoint.
    kind: hardware
    safety: manual
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/462
example: |
  [TensorRT-LLM][ERROR] 1: [defaultAllocator.cpp::allocate::20] Error Code 1: Cuda Runtime (out of memory)
