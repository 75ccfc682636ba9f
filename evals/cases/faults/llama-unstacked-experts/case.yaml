title: An old conversion with one tensor for each expert
source: https://github.com/ggml-org/llama.cpp/issues/10244
family: checkpoint-mismatch
engine: llama.cpp
model: tiny-qwen3-moe.gguf
faults:
  - unstack_experts:
