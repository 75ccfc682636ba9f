title: A part of a split GGUF is missing or from another set
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'failed to load GGUF split from|invalid split count|invalid split file idx|corrupted model: \d+ tensors expected but \d+ found'
cause: The parts beside the first one are missing, damaged or from another upload.
fixes:
  - summary: Download all parts of the same quantization into one folder, and re-download any whose size differs from the source.
    kind: checkpoint
    safety: manual
  - summary: For Ollama, merge the parts first.
    kind: checkpoint
    safety: manual
    command: llama-gguf-split --merge NAME-00001-of-0000N.gguf merged.gguf
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  llama_model_load: error loading model: llama_model_loader: failed to load GGUF split from /srv/gguf/big-00003-of-00004.gguf
