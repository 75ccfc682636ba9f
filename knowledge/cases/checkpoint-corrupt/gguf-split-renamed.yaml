title: A split GGUF was renamed or joined with cat
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'invalid split file(?: name)?:'
cause: The file declares itself one part of several, but its name does not end in -00001-of-0000N.gguf. It was renamed, or the parts were concatenated.
fixes:
  - summary: Keep all parts under their original names and load the first one (-00001-of-0000N.gguf).
    kind: checkpoint
    safety: manual
    operator: {name: rename_parts}
  - summary: Merge the parts with llama-gguf-split; Ollama needs a merged file.
    kind: checkpoint
    safety: manual
    command: llama-gguf-split --merge NAME-00001-of-0000N.gguf merged.gguf
sources:
  - https://github.com/ggml-org/llama.cpp/issues/9613
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  llama_model_load: error loading model: invalid split file name: /srv/gguf/joined.gguf
