title: The block count includes a prediction layer that the merge left out
source: https://github.com/ggml-org/llama.cpp/issues/24737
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
