title: Multi-token prediction on a model with no layers for it
source: https://github.com/ggml-org/llama.cpp/pull/22673
family: arguments
engine: llama.cpp
model: tiny-qwen3.gguf
command: "{serve} --spec-type draft-mtp --spec-draft-n-max 3"
allow: [loss]
