title: A path from the home folder, with a tilde that no shell expanded
source: https://github.com/abetlen/llama-cpp-python/issues/526
family: access
engine: llama.cpp
model: tiny-qwen3.gguf
faults:
  - work_is_home:
command: llama-server -m '~/model/model.gguf' {cpu}
