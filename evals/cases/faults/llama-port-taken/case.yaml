title: Another server holds the port
source: https://github.com/gpustack/gpustack/issues/6019
family: arguments
engine: llama.cpp
model: tiny-llama.gguf
faults:
  - take_port:
