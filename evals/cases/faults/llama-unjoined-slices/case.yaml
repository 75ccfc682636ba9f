title: A file that was uploaded in plain slices, which nobody joined
source: https://github.com/oobabooga/textgen/issues/6187
family: checkpoint-corrupt
engine: llama.cpp
model: tiny-qwen2.gguf
faults:
  - cut_bytes: 2
command: llama-server -m model/model.gguf.part1of2 {cpu}
