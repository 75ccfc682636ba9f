title: A full-length download with a hole, which the engine loads silently
source: https://github.com/ollama/ollama/issues/11831
family: checkpoint-corrupt
engine: llama.cpp
model: smollm.gguf
faults:
  - keep_in_hub_cache:
  - zero:
damaged: [model/model.gguf]
