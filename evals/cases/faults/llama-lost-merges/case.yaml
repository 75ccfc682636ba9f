title: A conversion that lost its merges, beside the tokenizer that has them
source: https://github.com/ggml-org/llama.cpp/issues/3732
family: tokenizer
engine: llama.cpp
model: smollm.gguf
faults:
  - copy_from_snapshot: tokenizer.json
  - metadata: {tokenizer.ggml.merges: null}
