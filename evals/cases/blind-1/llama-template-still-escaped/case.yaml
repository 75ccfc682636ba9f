title: A template file was cut out of JSON with its escapes left in
source: https://github.com/ggml-org/llama.cpp/issues/11866
family: tokenizer
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
- call:
    function: build
faults:
- call:
    function: damage
command: '{serve} --jinja --chat-template-file ranger.jinja'
healthy: '{serve} --jinja --chat-template-file ranger.jinja'
request:
  messages:
  - role: user
    content: Name three things to pack for a hike.
