title: Metadata that counts fewer layers than the file holds
source: https://github.com/mozilla-ai/llamafile/issues/516
family: model-config
engine: llama.cpp
model: tiny-qwen3.gguf
faults:
  - metadata: {qwen3.block_count: 1}
