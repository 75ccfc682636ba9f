title: A GGUF download stopped at two thirds
source: https://github.com/ggml-org/llama.cpp/issues/6774
family: checkpoint-corrupt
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
