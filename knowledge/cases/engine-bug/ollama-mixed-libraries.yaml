title: Ollama loads ggml libraries of another build
family: engine-bug
engines:
  - ollama
affected: any
signatures:
  - 'GGML_ASSERT\(tensor->op == GGML_OP_UNARY\) failed'
cause: >-
  From 0.5.13, Ollama on Windows could pick up ggml libraries from another llama.cpp on PATH or from an
  earlier install, whose operator numbers differ.
fixes:
  - summary: Update Ollama, after removing its old lib folder.
    kind: package
    safety: manual
  - summary: Remove other llama.cpp folders from PATH.
    kind: env
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/9563
  - https://github.com/ollama/ollama/issues/10474
example: |
  Error: llama runner process has terminated: GGML_ASSERT(tensor->op == GGML_OP_UNARY) failed
