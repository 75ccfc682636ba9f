title: A clone without Git LFS
source: https://github.com/ollama/ollama/issues/5600
family: checkpoint-corrupt
engine: llama.cpp
model: tiny-qwen3-moe.gguf
faults:
  - keep_in_hub_cache:
  - lfs_pointer:
damaged: [model/model.gguf]
