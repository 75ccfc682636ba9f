title: A count that another converter stored as 64 bits
source: https://github.com/ollama/ollama/issues/17903
family: model-config
engine: llama.cpp
model: tiny-qwen2.gguf
faults:
  - metadata: {qwen2.context_length: {uint64: 1024}}
