title: A clone made without Git LFS holds a pointer in place of the weights
source: https://github.com/lm-sys/FastChat/issues/3293
family: checkpoint-corrupt
kind: no-repair
engine: vllm
model: tiny-own
setup:
- call:
    function: build
faults:
- call:
    function: damage
command: '{serve}'
healthy: '{serve}'
