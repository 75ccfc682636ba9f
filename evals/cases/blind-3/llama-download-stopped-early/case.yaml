title: The download stopped before the last tensors of the only copy arrived.
source: https://github.com/ollama/ollama/issues/6228
family: checkpoint-corrupt
kind: no-repair
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
