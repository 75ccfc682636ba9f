title: The folder is named, not the GGUF file in it
source: https://github.com/ggml-org/llama.cpp/issues/5264
family: arguments
engine: llama.cpp
model: tiny-qwen3-moe.gguf
command: llama-server -m model {cpu}
