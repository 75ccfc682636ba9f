title: The whole PEFT wrapper was saved, with its adapter not merged
source: https://github.com/vllm-project/vllm/issues/1625
family: checkpoint-mismatch
kind: repairable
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
