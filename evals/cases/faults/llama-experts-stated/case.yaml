title: Metadata with the wrong number of experts
source: https://github.com/ggml-org/llama.cpp/issues/9235
family: model-config
engine: llama.cpp
model: tiny-qwen3-moe.gguf
faults:
  - metadata: {qwen3moe.expert_count: 8}
