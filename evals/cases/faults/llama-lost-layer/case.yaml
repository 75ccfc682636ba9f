title: A conversion from shards of which one was missing
source: https://github.com/ggml-org/llama.cpp/issues/23033
family: checkpoint-mismatch
engine: llama.cpp
model: tiny-qwen2.gguf
kind: no-repair
faults:
  - gguf_tensors: {blk.1.: null}
