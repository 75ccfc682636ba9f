title: The vision projector is named, not the model beside it
source: https://github.com/ggml-org/llama.cpp/issues/7799
family: arguments
engine: llama.cpp
model: tiny-llama.gguf
faults:
  - add_projector: mlp
command: llama-server -m model/mmproj-f16.gguf {cpu}
