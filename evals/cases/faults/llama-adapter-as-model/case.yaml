title: A LoRA adapter is named as the model, and its base lies beside it
source: https://github.com/ggml-org/llama.cpp/issues/12857
family: arguments
engine: llama.cpp
model: tiny-llama.gguf
setup:
  - metadata: {general.name: Tiny Llama}
  - add_adapter: finetuned.gguf
# The base alone starts too, but gives other answers.
healthy: "{serve} --lora model/finetuned.gguf"
command: llama-server -m model/finetuned.gguf {cpu}
