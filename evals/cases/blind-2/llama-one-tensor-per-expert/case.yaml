title: An old Mixtral GGUF stores every expert as a tensor of its own.
source: https://github.com/ggml-org/llama.cpp/issues/10244
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: unstack}
