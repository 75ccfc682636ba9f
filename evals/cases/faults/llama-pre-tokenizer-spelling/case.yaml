title: A pre-tokenizer under a name that llama.cpp does not know
source: https://github.com/lmstudio-ai/lmstudio-bug-tracker/issues/350
family: tokenizer
engine: llama.cpp
model: tiny-qwen2.gguf
faults:
  - metadata: {tokenizer.ggml.pre: Qwen2}
