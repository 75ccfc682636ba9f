title: A context whose cache is far larger than the memory
source: https://github.com/ggml-org/llama.cpp/issues/10188
family: memory
engine: llama.cpp
model: smollm.gguf
# The limit keeps a host with much memory from filling it.
command: prlimit --as=8000000000 llama-server -m model/model.gguf -t 1 -c 4194304
