title: The chat template file is Ollama's Go template, while the GGUF holds the Jinja one.
source: https://github.com/containers/ramalama/issues/1855
family: tokenizer
kind: repairable
engine: llama.cpp
model: smollm.gguf
faults:
  - call: {function: write_template}
command: '{serve} --jinja --chat-template-file model/chat_template'
healthy: '{serve} --jinja'
