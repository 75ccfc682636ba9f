title: A command with vLLM's flags
source: https://github.com/ggml-org/llama.vim/issues/36
family: arguments
engine: llama.cpp
model: tiny-qwen2.gguf
command: llama-server -m model/model.gguf -t 1 --max-model-len 512 --tensor-parallel-size 1
