title: A file name in the wrong case, as copied from a Mac
source: https://github.com/ggml-org/llama.cpp/issues/5264
family: access
engine: llama.cpp
model: tiny-qwen2.gguf
command: llama-server -m model/Model.GGUF {cpu}
