title: An early Mixtral GGUF keeps a separate tensor for every expert.
source: https://github.com/ggml-org/llama.cpp/issues/10244
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
