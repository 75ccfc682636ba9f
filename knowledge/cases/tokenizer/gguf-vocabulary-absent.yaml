title: The GGUF has no tokenizer
family: tokenizer
engines: [llama.cpp, ollama]
affected: any
signatures:
  - cannot find tokenizer (?:vocab|scores)
  - 'key not found in model: tokenizer\.'
cause: The tokenizer was left out when the file was converted.
fixes:
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py, from a folder that holds the tokenizer files.
    kind: checkpoint
    safety: manual
    operator: {name: restore_gguf_vocabulary}
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-vocab.cpp
example: |
  error loading model vocabulary: key not found in model: tokenizer.ggml.model
