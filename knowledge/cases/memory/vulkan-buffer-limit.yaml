title: One buffer exceeds the Vulkan driver's limit
family: memory
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'Requested buffer size exceeds device (?:memory allocation|buffer size) limit'
context:
  - 'Requested buffer size'
  - 'exceeds device'
cause: >-
  The driver caps a single allocation, often at 2 or 4 GiB, whatever memory is free, and one tensor or
  buffer is larger.
fixes:
  - summary: >-
      Lower the context size ({{ flag("context") }}) and --ubatch-size, and turn on --flash-attn.
    kind: args
    safety: tradeoff
    args: {--ubatch-size: '128'}
  - summary: >-
      Update {{ "Ollama" if engine == "ollama" else "llama.cpp (or llama-cpp-python, or the app that
      bundles it)" }} to the latest build, which splits large buffers, or offload fewer layers with
      --n-gpu-layers.
    kind: package
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/ml/backend/ggml/ggml/src/ggml-vulkan/ggml-vulkan.cpp
example: |
  ggml_vulkan: Requested buffer size exceeds device memory allocation limit: ErrorOutOfDeviceMemory
