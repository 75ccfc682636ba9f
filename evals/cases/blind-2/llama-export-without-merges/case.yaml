title: A GGUF was exported without BPE merges, next to the tokenizer files that have them.
source: https://github.com/ollama/ollama/issues/10930
family: tokenizer
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: export_folder}
faults:
  - call: {function: drop_merges}
