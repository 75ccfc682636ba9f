title: The server was copied out of its installation, away from its libraries
source: https://github.com/ggml-org/llama.cpp/issues/11123
family: dependency
engine: llama.cpp
model: tiny-llama.gguf
faults:
  - copy_program: llama-server
command: ./llama-server -m model/model.gguf {cpu}
