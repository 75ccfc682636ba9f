title: The flash attention switch, from before it took a value
source: https://github.com/mostlygeek/llama-swap/issues/283
family: arguments
engine: llama.cpp
model: tiny-qwen3.gguf
healthy: "{serve} -fa on"
command: llama-server -m model/model.gguf -fa {cpu}
