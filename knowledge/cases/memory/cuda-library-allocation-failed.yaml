title: A CUDA library finds no memory for its workspace
family: memory
affected: any
signatures:
  - '(?:CUBLAS|CUDNN|CUSOLVER|HIPBLAS|CUSPARSE)_STATUS_ALLOC_FAILED'
  - 'Cuda failure \d{0,3} ?\W?out of memory'
  - 'Failed to CUDA calloc (?:async )?\d+ bytes'
  - 'CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation|hipErrorOutOfMemory'
cause: cuBLAS, NCCL or the driver needs GPU memory outside the engine's own pool, and none is left.
fixes:
  - summary: Lower {{ flag("memory_fraction") }} to leave headroom.
    kind: args
    safety: tradeoff
    command: '{{ flag("memory_fraction") }} 0.8'
    engines:
      - vllm
      - sglang
    args:
      '{{ flag("memory_fraction") }}': '0.8'
  - summary: Offload fewer layers (--n-gpu-layers, or num_gpu in Ollama) or lower the context size.
    kind: args
    safety: tradeoff
    engines:
      - llama.cpp
      - ollama
  - summary: >-
      Free the GPU: stop the other processes that nvidia-smi lists, or pick an idle GPU with
      CUDA_VISIBLE_DEVICES.
    kind: other
    safety: manual
    command: nvidia-smi
sources:
  - https://github.com/vllm-project/vllm/issues/2248
example: |
  RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`
