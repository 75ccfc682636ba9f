title: A context past the trained one, about which llama.cpp only warns
source: https://github.com/vllm-project/vllm/pull/7080
engine: llama.cpp
model: tiny-qwen2.gguf
kind: healthy
command: llama-server -m model/model.gguf -t 1 -c 4096 -ngl 99
