title: Metadata with no context length
source: https://github.com/ngxson/wllama/issues/106
family: model-config
engine: llama.cpp
model: tiny-llama.gguf
faults:
  - metadata: {llama.context_length: null}
