title: One part of a split file was never downloaded
source: https://github.com/ggml-org/llama.cpp/issues/9613
family: checkpoint-corrupt
engine: llama.cpp
model: tiny-qwen3-moe.gguf
kind: no-repair
faults:
  - split: 10
  - delete: model-00003-of-00003.gguf
command: llama-server -m model/model-00001-of-00003.gguf {cpu}
