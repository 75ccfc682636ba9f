title: A merge command with a wildcard overwrote the second split with an empty file.
source: https://github.com/ggml-org/llama.cpp/issues/9498
family: checkpoint-corrupt
kind: no-repair
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: empty}
command: llama-server -m model/model-00001-of-00003.gguf {cpu}
healthy: llama-server -m model/model-00001-of-00003.gguf {cpu}
