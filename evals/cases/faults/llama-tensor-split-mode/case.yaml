title: A split mode from a GPU server, on a host with no GPU
source: https://github.com/ggml-org/llama.cpp/issues/24309
family: parallelism
engine: llama.cpp
model: tiny-qwen3-moe.gguf
command: "{serve} --split-mode tensor"
