title: An internal check of llama.cpp failed
family: engine-bug
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'GGML_ASSERT\W.{1,200}'
  - '(?:ggml|llama)[\w-]{0,30}\.(?:cpp|cu|c|m):\d+: fatal error'
confidence: possible
generic: true
cause: >-
  llama.cpp stopped on one of its own assertions. That is usually a defect or a gap of this build for this
  model and back end.
fixes:
  - summary: >-
      Update {{ "Ollama" if engine == "ollama" else "llama.cpp (or llama-cpp-python, or the app that
      bundles it)" }} to the latest build.
    kind: package
    safety: manual
  - summary: >-
      If it began with an update, go back to the last build that worked. Otherwise try without flash
      attention or GPU offload, or with a freshly converted GGUF.
    kind: other
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/23263
  - https://github.com/ollama/ollama/issues/9420
example: |
  ggml/src/ggml-cpu/ops.cpp:4868: GGML_ASSERT(i01 >= 0 && i01 < ne01) failed
