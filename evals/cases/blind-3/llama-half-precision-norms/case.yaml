title: A fine-tuning tool exported every tensor as F16, the norm vectors included.
source: https://github.com/ggml-org/llama.cpp/issues/9902
family: quantization
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
