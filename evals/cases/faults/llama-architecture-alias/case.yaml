title: The architecture under Transformers' name for it
source: https://github.com/abetlen/llama-cpp-python/issues/1994
family: architecture
engine: llama.cpp
model: tiny-qwen3-moe.gguf
faults:
  - metadata: {general.architecture: qwen3_moe}
