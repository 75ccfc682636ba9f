title: A split model whose first file holds only metadata loads as it should.
source: https://github.com/ggml-org/llama.cpp/pull/6187
kind: healthy
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
command: 'llama-server -m model/tiny-F16-00001-of-00003.gguf {cpu}'
healthy: 'llama-server -m model/tiny-F16-00001-of-00003.gguf {cpu}'
