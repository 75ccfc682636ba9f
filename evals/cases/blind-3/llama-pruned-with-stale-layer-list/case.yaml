title: Pruning a layer lowered the block count but left a per-layer list at its old length.
source: https://github.com/ggml-org/llama.cpp/issues/27976
family: model-config
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
