title: Tensor splitting does not support this model
family: parallelism
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'SPLIT_MODE_TENSOR not implemented for architecture'
  - 'ggml-backend-meta\.cpp:\d+: (?:GGML_ASSERT|fatal)'
  - 'GGML_ASSERT\(tensor_axis_\d'
cause: >-
  --split-mode tensor is implemented architecture by architecture, and this build has no working plan for
  this model.
fixes:
  - summary: Split by layers instead.
    kind: args
    safety: tradeoff
    command: --split-mode layer
    args:
      --split-mode: layer
  - summary: >-
      Update {{ "Ollama" if engine == "ollama" else "llama.cpp (or llama-cpp-python, or the app that
      bundles it)" }} to the latest build, which covers more architectures.
    kind: package
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/24015
  - https://github.com/ggml-org/llama.cpp/issues/24309
example: |
  llama_model_load: error loading model: LLAMA_SPLIT_MODE_TENSOR not implemented for architecture 'jamba'
