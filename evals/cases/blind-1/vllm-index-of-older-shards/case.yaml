title: The index still lists the shards of an earlier save
source: https://github.com/Neph0s/CoSER/issues/3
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
