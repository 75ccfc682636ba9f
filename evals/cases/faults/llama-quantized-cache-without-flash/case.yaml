title: A quantized V cache with flash attention off
source: https://github.com/ggml-org/llama.cpp/issues/28524
family: arguments
engine: llama.cpp
model: tiny-qwen3-moe.gguf
healthy: "{serve} -ctk q8_0 -ctv q8_0 -fa on"
command: "{serve} -ctk q8_0 -ctv q8_0 -fa off"
