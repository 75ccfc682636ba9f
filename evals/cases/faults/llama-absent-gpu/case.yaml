title: A command that names a GPU, on a host with none
source: https://github.com/ggml-org/llama.cpp/pull/13395
family: device
engine: llama.cpp
model: tiny-qwen3.gguf
command: "{serve} --device CUDA0"
