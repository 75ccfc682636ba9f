title: The file is not a GGUF
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'invalid magic (?:characters|number)|invalid file magic|supplied file was not in GGUF format|failed to read magic|GGUF magic invalid'
generic: true
cause: The file does not start with "GGUF". It is damaged or empty, or the path names a folder, a safetensors file or another format.
fixes:
  - summary: Pass the path of a .gguf file; if it is one, re-download it and compare its SHA-256 checksum with the source.
    kind: checkpoint
    safety: manual
  - summary: Convert Hugging Face weights to GGUF first.
    kind: checkpoint
    safety: manual
    command: python convert_hf_to_gguf.py MODEL_DIR --outfile model.gguf
  - summary: 'Update {{ {"ollama": "Ollama", "llama.cpp": "llama.cpp"}.get(engine, "llama.cpp or Ollama") }} to the latest release if the file is intact: old Ollama releases say this about quantization types they do not know.'
    kind: package
    safety: risky
sources:
  - https://github.com/ggml-org/llama.cpp/issues/3978
  - https://github.com/ollama/ollama/issues/7188
  - https://github.com/ollama/ollama/blob/v0.13.5/ml/backend/ggml/ggml/src/gguf.cpp
example: |
  gguf_init_from_file_impl: invalid magic characters: '????', expected 'GGUF'
