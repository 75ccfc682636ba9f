title: A Gemma 3 GGUF from another runtime has no norm epsilon
source: https://github.com/ggml-org/llama.cpp/issues/12367
family: model-config
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
- call:
    function: build
faults:
- call:
    function: damage
command: '{serve}'
healthy: '{serve}'
