title: The adapter belongs to another base model
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - maybe wrong base model|model arch and LoRA arch mismatch
cause: The adapter's architecture or tensor shapes are not those of the loaded model.
fixes:
  - summary: Load the base model that the adapter was trained on (base_model_name_or_path in adapter_config.json).
    kind: other-model
    safety: manual
  - summary: Reconvert the adapter with convert_lora_to_gguf.py against that base.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-adapter.cpp
example: |
  llama_adapter_lora_init: failed to apply lora adapter: model arch and LoRA arch mismatch
