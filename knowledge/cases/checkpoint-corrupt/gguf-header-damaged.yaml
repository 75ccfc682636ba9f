title: The GGUF header cannot be read
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'gguf_init\w{0,20}: (?:failed to read (?:header|key-value pairs|tensor info)|encountered (?:bad_alloc|length_error)|bad GGUF version|key .{0,80}? has invalid GGUF type|number of (?:tensors|key value pairs) is)'
unless:
  - 'invalid ggml type|not a multiple of block size|is too long|duplicate (?:key|tensor name)|REMOVED, use'
generic: true
cause: The metadata at the start of the GGUF file is cut short or damaged.
fixes:
  - summary: Re-download the GGUF and compare its SHA-256 checksum with the source.
    kind: checkpoint
    safety: manual
  - summary: 'Update {{ {"ollama": "Ollama", "llama.cpp": "llama.cpp"}.get(engine, "llama.cpp or Ollama") }} to the latest release if the checksum is right.'
    kind: package
    safety: risky
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/ml/backend/ggml/ggml/src/gguf.cpp
example: |
  gguf_init_from_file_impl: failed to read key-value pairs
