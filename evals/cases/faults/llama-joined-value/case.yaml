title: A value joined to its flag, as in a Kubernetes manifest
source: https://github.com/defilantech/LLMKube/issues/147
family: arguments
engine: llama.cpp
model: tiny-llama.gguf
command: llama-server --model=model/model.gguf --ctx-size=512 -t 1
