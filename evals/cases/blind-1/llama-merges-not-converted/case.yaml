title: The converter wrote no BPE merges; the source tokenizer is still in the folder
source: https://github.com/ggml-org/llama.cpp/issues/3732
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
command: '{serve}'
healthy: '{serve}'
