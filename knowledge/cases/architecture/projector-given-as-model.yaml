title: The vision projector was given as the model
family: architecture
engines: [llama.cpp, ollama]
affected: any
signatures:
  - CLIP cannot be used as main model
  - unknown model architecture:? \W{0,3}clip\b
context:
  - clip
cause: The file is the mmproj vision encoder, not the language model.
fixes:
  - summary: Pass the main GGUF with -m and this file with --mmproj.
    kind: args
    safety: manual
    command: llama-server -m MODEL.gguf --mmproj MMPROJ.gguf
example: |
  llama_model_load: error loading model: CLIP cannot be used as main model, use it with --mmproj instead
