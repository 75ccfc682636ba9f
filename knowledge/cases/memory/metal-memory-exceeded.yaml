title: The model exceeds the memory that macOS grants the GPU
family: memory
affected: any
signatures:
  - 'kIOGPUCommandBufferCallbackErrorOutOfMemory'
  - 'command buffer \d+ failed with status 5'
  - 'ggml_(?:backend_)?metal\w{0,40}: error: failed to allocate'
  - 'MPS backend out of memory'
cause: >-
  macOS lets the GPU wire only about two thirds of unified memory, and the weights and cache need more.
fixes:
  - summary: >-
      Take a smaller model or quantization, lower the context size ({{ flag("context") }}), or offload
      fewer layers with {{ "num_gpu" if engine == "ollama" else "--n-gpu-layers (-ngl)" }}.
    kind: args
    safety: tradeoff
  - summary: Raise the limit on wired GPU memory, leaving some GB for the system.
    kind: other
    safety: manual
    command: sudo sysctl iogpu.wired_limit_mb=MEGABYTES
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/ml/backend/ggml/ggml/src/ggml-metal/ggml-metal-context.m
example: |
  ggml_metal_graph_compute: command buffer 0 failed with status 5
  error: Insufficient Memory (00000008:kIOGPUCommandBufferCallbackErrorOutOfMemory)
