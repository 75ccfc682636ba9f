title: The converter wrote no BPE merges, though the tokenizer it read is still in the folder.
source: https://github.com/ollama/ollama/issues/10930
family: tokenizer
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
