title: The GGUF has the other byte order
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'mismatch between the host and model endianness'
cause: The file's byte order is not this machine's, as with a little-endian model on s390x.
fixes:
  - summary: Convert a copy of the file to this machine's endianness, or download a big-endian GGUF.
    kind: checkpoint
    safety: manual
    command: gguf-convert-endian COPY.gguf big
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/ml/backend/ggml/ggml/src/gguf.cpp
example: |
  gguf_init_from_file_impl: failed to load model: this GGUF file version 50331648 is extremely large, is there a mismatch between the host and model endianness?
