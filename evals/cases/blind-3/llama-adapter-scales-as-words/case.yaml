title: Two adapters are given their scales as separate words, the way older builds took them.
source: https://github.com/ggml-org/llama.cpp/pull/24703
family: arguments
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
command: '{serve} --lora-scaled tone.gguf 0.5 --lora-scaled domain.gguf 0.75'
healthy: '{serve} --lora-scaled tone.gguf:0.5,domain.gguf:0.75'
