title: ggml's fixed pool for tensor records is too small
family: engine-bug
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'not enough space in the (?:context\W?s memory pool|scratch memory)'
cause: >-
  The pool is sized by a formula in llama.cpp that falls short for this model or batch. Free RAM and VRAM
  play no part.
fixes:
  - summary: >-
      Update {{ "Ollama" if engine == "ollama" else "llama.cpp (or llama-cpp-python, or the app that
      bundles it)" }} to the latest build.
    kind: package
    safety: manual
  - summary: Lower --batch-size and --ubatch-size, or change the context size.
    kind: args
    safety: tradeoff
    args: {--ubatch-size: '128'}
sources:
  - https://github.com/oobabooga/textgen/issues/4681
  - https://github.com/oobabooga/textgen/issues/4964
example: |
  ggml_new_object: not enough space in the context's memory pool (needed 1180032, available 1179664)
