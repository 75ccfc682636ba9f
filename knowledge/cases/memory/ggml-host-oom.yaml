title: The model does not fit in system memory
family: memory
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'unable to allocate (?:CPU\w{0,10}|CUDA_Host) buffer'
  - 'ggml_backend_cpu_buffer_type_alloc_buffer: failed to allocate'
  - 'ggml_aligned_malloc: insufficient memory'
  - 'GGML_ASSERT\W.{0,80}?mem_buffer != NULL'
  - 'ErrorOutOfHostMemory'
unless:
  - 'for (?:kv|self-attention) cache'
cause: The part of the model that stays on the CPU needs more system RAM than is free.
fixes:
  - summary: >-
      Take a smaller model or quantization, or lower the context size ({{ flag("context") }}). Without
      --no-mmap and --mlock the weights can stay on disk.
    kind: args
    safety: tradeoff
    args: {--no-mmap: false, --mlock: false}
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
sources:
  - https://github.com/ollama/ollama/issues/5958
example: |
  llama_model_load: error loading model: unable to allocate CPU buffer
