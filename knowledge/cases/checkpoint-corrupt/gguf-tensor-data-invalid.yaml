title: A GGUF tensor holds NaN or infinite values
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'found tensors with invalid data|tensor [''"`]?[\w.]+[''"`]? has invalid data|ggml_validate_row_data: found (?:nan|inf)'
cause: Validation found NaN or infinite values in a tensor. The file is damaged, or the weights overflowed when converted to F16.
fixes:
  - summary: Re-download the file and compare its SHA-256 checksum; if you made it, reconvert with --outtype bf16 and quantize again.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-model-loader.cpp
example: |
  llama_model_load: error loading model: found tensors with invalid data
