title: A 16-bit merge kept the 4-bit settings of its training run
source: https://github.com/unslothai/unsloth/issues/1601
family: quantization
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
