title: A GGUF from another exporter lists three rotary sections where the loader wants four.
source: https://github.com/ggml-org/llama.cpp/pull/25334
family: model-config
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
