title: A later part of a split GGUF was given
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'must be loaded with the first split|illegal split file'
cause: The path names a later part of a split model. Only the first part holds the metadata.
fixes:
  - summary: Pass the first part, and keep the others beside it.
    kind: args
    safety: manual
    command: -m NAME-00001-of-0000N.gguf
  - summary: Merge the parts into one file.
    kind: checkpoint
    safety: manual
    command: llama-gguf-split --merge NAME-00001-of-0000N.gguf merged.gguf
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  llama_model_load: error loading model: illegal split file idx: 1 (file: big-00002-of-00003.gguf), model must be loaded with the first split
