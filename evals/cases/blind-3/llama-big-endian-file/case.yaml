title: The GGUF that was downloaded is the big-endian build meant for mainframes.
source: https://github.com/ggml-org/llama.cpp/pull/13943
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
