title: The file served as the model is only an adapter, and its base is not on disk.
source: https://github.com/ggml-org/llama.cpp/issues/12857
family: checkpoint-mismatch
kind: no-repair
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
faults:
  - call: {function: drop_base}
command: llama-server -m model/finetuned.gguf {cpu}
healthy: '{serve} --lora model/finetuned.gguf'
