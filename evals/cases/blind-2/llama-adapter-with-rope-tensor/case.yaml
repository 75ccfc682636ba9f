title: The converter put the base model's rope_freqs tensor into a LoRA adapter.
source: https://github.com/ggml-org/llama.cpp/issues/9114
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
faults:
  - call: {function: add_rope}
command: '{serve} --lora adapter.gguf'
healthy: '{serve} --lora adapter.gguf'
