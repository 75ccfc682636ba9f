title: A sound mixture of experts in three parts
source: https://github.com/ggml-org/llama.cpp/issues/9613
engine: llama.cpp
model: tiny-qwen3-moe.gguf
kind: healthy
faults:
  - split: 10
command: llama-server -m model/model-00001-of-00003.gguf {cpu}
