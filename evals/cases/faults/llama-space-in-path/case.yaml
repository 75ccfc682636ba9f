title: A folder with a space in its name, left unquoted
source: https://github.com/undreamai/LLMUnity/issues/8
family: arguments
engine: llama.cpp
model: tiny-llama.gguf
faults:
  - move: {source: model, target: My Models}
command: llama-server -m My Models/model.gguf {cpu}
