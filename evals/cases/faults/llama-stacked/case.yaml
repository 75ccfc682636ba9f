title: An old flag, a folder for a file, wrong metadata and a port in use
source: https://github.com/ggml-org/llama.cpp/issues/9235
family: model-config
engine: llama.cpp
model: tiny-qwen2.gguf
faults:
  - metadata: {qwen2.feed_forward_length: 512}
  - take_port:
command: llama-server -m model -t 1 --n-ctx 512
