title: The model exceeds a limit compiled into ggml
family: engine-bug
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'GGML_SCHED_MAX_(?:SPLIT_INPUTS|SPLITS|BACKENDS)\b\)? ?(?:failed)?(?<!=)'
  - 'GGML_ASSERT\W.{0,80}?(?:LLAMA_MAX_(?:EXPERTS|LAYERS|NODES)|cgraph->n_(?:nodes|leafs) < cgraph->size)'
context:
  - 'GGML_ASSERT'
cause: >-
  The model, or its split over the devices, needs more experts, layers, graph nodes or inputs than a
  constant in this build allows.
fixes:
  - summary: >-
      Update {{ "Ollama" if engine == "ollama" else "llama.cpp (or llama-cpp-python, or the app that
      bundles it)" }} to the latest build.
    kind: package
    safety: manual
  - summary: Use fewer devices, or build with a larger value of the constant that the assertion names.
    kind: package
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/9009
  - https://github.com/ggml-org/llama.cpp/issues/24657
example: |
  ggml-backend.cpp:1100: GGML_ASSERT(n_inputs < GGML_SCHED_MAX_SPLIT_INPUTS) failed
