title: Three GGUF splits were joined with cat and then deleted.
source: https://github.com/ggml-org/llama.cpp/issues/9613
family: checkpoint-corrupt
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: join}
healthy: llama-server -m model/model-00001-of-00003.gguf {cpu}
