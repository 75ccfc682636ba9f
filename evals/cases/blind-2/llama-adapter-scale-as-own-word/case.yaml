title: An adapter's scale is given as a separate word, as older releases wanted.
source: https://github.com/ggml-org/llama.cpp/pull/24703
family: arguments
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
command: '{serve} --lora-scaled style.gguf 0.5'
healthy: '{serve} --lora-scaled style.gguf:0.5'
