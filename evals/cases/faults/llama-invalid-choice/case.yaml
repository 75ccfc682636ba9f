title: A cache type in another engine's spelling
source: https://github.com/vllm-project/vllm/issues/21615
family: arguments
engine: llama.cpp
model: tiny-qwen2.gguf
command: "{serve} --cache-type-k fp16"
