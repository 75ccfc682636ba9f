title: The second part of a split file is named
source: https://github.com/ggml-org/llama.cpp/issues/9613
family: arguments
engine: llama.cpp
model: tiny-qwen3-moe.gguf
faults:
  - split: 10
command: llama-server -m model/model-00002-of-00003.gguf {cpu}
