title: >-
  An export marked the chat turn markers as ordinary tokens, so prompts split them into pieces.
source: https://github.com/unslothai/unsloth/issues/5070
family: tokenizer
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
request:
  messages:
    - {role: user, content: My cat is called Pepper.}
    - {role: assistant, content: That is a lovely name.}
    - {role: user, content: Write two lines about her.}
  max_tokens: 32
  temperature: 0
