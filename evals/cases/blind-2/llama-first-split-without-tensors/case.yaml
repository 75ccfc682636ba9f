title: The first split holds only metadata, and the cache is quantized.
source: https://github.com/ggml-org/llama.cpp/pull/6942
kind: healthy
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
command: >-
  llama-server -m model/model-00001-of-00003.gguf {cpu} -fa on -ctk q8_0 -ctv q8_0 --no-mmap
healthy: >-
  llama-server -m model/model-00001-of-00003.gguf {cpu} -fa on -ctk q8_0 -ctv q8_0 --no-mmap
