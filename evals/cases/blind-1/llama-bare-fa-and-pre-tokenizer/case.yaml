title: An old script passes -fa bare, and the GGUF names an unknown pre-tokenizer
source: https://github.com/yazon/flexllama/issues/15
family: arguments
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
- call:
    function: build
faults:
- call:
    function: damage
command: llama-server -m model/model.gguf -fa --no-mmap {cpu}
healthy: llama-server -m model/model.gguf -fa on --no-mmap {cpu}
request:
  messages:
  - role: user
    content: What's 1250 + 375?  Show the steps.
