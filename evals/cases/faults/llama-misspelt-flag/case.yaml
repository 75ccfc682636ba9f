title: A flag with a letter missing
source: https://github.com/ggml-org/llama.vim/issues/36
family: arguments
engine: llama.cpp
model: tiny-llama.gguf
command: llama-server -m model/model.gguf -t 1 --ctx-sze 512
