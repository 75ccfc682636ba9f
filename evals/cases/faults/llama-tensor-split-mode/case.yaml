title: A split mode that needs flash attention, with that off
source: https://github.com/ggml-org/llama.cpp/issues/24309
family: parallelism
engine: llama.cpp
model: tiny-qwen3-moe.gguf
command: "{serve} --split-mode tensor -fa off"
