title: A GGUF without a rotary base is served with the right value passed on the command line.
source: https://github.com/ollama/ollama/issues/2379
kind: healthy
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
command: '{serve} --rope-freq-base 1e6 --no-mmap -np 1 --alias qwen-chat'
healthy: '{serve} --rope-freq-base 1e6 --no-mmap -np 1 --alias qwen-chat'
