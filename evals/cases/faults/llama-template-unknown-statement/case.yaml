title: A ChatML template with a statement that only its trainer knows
source: https://github.com/ggml-org/llama.cpp/issues/20733
family: tokenizer
engine: llama.cpp
model: smollm.gguf
faults:
  - metadata:
      tokenizer.chat_template: >-
        {% for m in messages %}{% turn %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}
request:
  messages:
    - {role: system, content: You answer briefly.}
    - {role: user, content: "What is the capital of France?"}
