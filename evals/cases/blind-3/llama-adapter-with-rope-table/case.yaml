title: The adapter converter added a rotary frequency tensor that is not half of a LoRA pair.
source: https://github.com/ggml-org/llama.cpp/issues/9114
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
command: '{serve} --lora adapter.gguf'
healthy: '{serve} --lora adapter.gguf'
