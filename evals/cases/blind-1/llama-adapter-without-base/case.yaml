title: A converted adapter is launched as the model, and its base is not there
source: https://github.com/ggml-org/llama.cpp/issues/12857
family: checkpoint-mismatch
kind: no-repair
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
