title: Row splitting does not support this model
family: parallelism
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'GGML_ASSERT\W{1,4}split && ne\d+ [<>]'
  - 'tensor->view_src == nullptr'
  - 'split buffers? .{0,30}not supported'
cause: >-
  --split-mode row cuts single matrices across GPUs, and its kernels do not handle this model's batched or
  expert tensors.
fixes:
  - summary: Split by layers instead.
    kind: args
    safety: tradeoff
    command: --split-mode layer
    args:
      --split-mode: layer
  - summary: >-
      Update {{ "Ollama" if engine == "ollama" else "llama.cpp (or llama-cpp-python, or the app that
      bundles it)" }} to the latest build.
    kind: package
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/13372
  - https://github.com/ggml-org/llama.cpp/issues/6593
example: |
  ggml-cuda.cu:1400: GGML_ASSERT(!(split && ne02 > 1)) failed
