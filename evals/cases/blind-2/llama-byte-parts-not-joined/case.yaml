title: The launch names the first of two raw byte parts of a GGUF.
source: https://github.com/oobabooga/textgen/issues/6187
family: checkpoint-corrupt
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: cut}
command: llama-server -m model/model.gguf.part1of2 {cpu}
healthy: '{serve}'
