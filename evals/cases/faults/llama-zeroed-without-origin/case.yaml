title: A hole in a file that has no record of where it came from
source: https://github.com/ollama/ollama/issues/941
family: checkpoint-corrupt
engine: llama.cpp
model: smollm.gguf
kind: no-repair
faults:
  - zero:
