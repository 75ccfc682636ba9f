title: Ollama cannot import these files
family: checkpoint-mismatch
engines: [ollama]
affected: any
signatures:
  - 'unsupported content type: (?:unknown|application)'
  - 'Error: unknown type\b'
  - unknown tensor format
  - 'open config\.json: file does not exist'
cause: FROM in the Modelfile must name a GGUF file, or a folder with safetensors weights and config.json.
fixes:
  - summary: Point FROM at the whole model folder, with config.json and model*.safetensors in it.
    kind: config
    safety: manual
  - summary: Convert other formats to GGUF with llama.cpp's convert_hf_to_gguf.py, and import that.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/6273
  - https://github.com/ollama/ollama/issues/10282
  - https://github.com/ollama/ollama/issues/8245
example: |
  transferring model data
  Error: unsupported content type: unknown
