title: A download that was cut short
source: https://github.com/ggml-org/llama.cpp/issues/6774
family: checkpoint-corrupt
engine: llama.cpp
model: smollm.gguf
faults:
  - keep_in_hub_cache:
  - truncate:
damaged: [model/model.gguf]
