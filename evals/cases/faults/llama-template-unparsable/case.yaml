title: A stored chat template that does not parse
source: https://github.com/ggml-org/llama.cpp/issues/20733
family: tokenizer
engine: llama.cpp
model: tiny-qwen3.gguf
faults:
  - metadata: {tokenizer.chat_template: "{% for message in messages %}{% turn %}{% endfor %}"}
