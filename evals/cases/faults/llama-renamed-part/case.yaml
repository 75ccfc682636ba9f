title: The first part of a split file was given a shorter name
source: https://github.com/ggml-org/llama.cpp/issues/9613
family: checkpoint-mismatch
engine: llama.cpp
model: tiny-llama.gguf
faults:
  - split: 12
  - move: {source: model/model-00001-of-00002.gguf, target: model/model.gguf}
