title: Metadata with the wrong number of KV heads
source: https://github.com/ggml-org/llama.cpp/issues/9235
family: model-config
engine: llama.cpp
model: smollm.gguf
faults:
  - metadata: {llama.attention.head_count_kv: 9}
