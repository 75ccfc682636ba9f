title: A GGUF adapter was loaded as the model
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'key not found in model: \w+\.context_length'
context:
  - general\.type str = adapter|adapter\.type|lora.to.gguf
cause: The file is a LoRA adapter. It has no hyperparameters or base weights of its own.
fixes:
  - summary: Load the base model with -m and pass the adapter with --lora, or merge the two with llama-export-lora.
    kind: args
    safety: manual
    command: llama-server -m BASE.gguf --lora ADAPTER.gguf
sources:
  - https://github.com/ggml-org/llama.cpp/issues/12857
example: |
  llama_model_loader: - kv 1: general.type str = adapter
  llama_model_load: error loading model: error loading model hyperparameters: key not found in model: qwen2.context_length
