title: A checkpoint saved from a compiled model has a prefix on every name
source: https://github.com/instructlab/training/pull/601
family: checkpoint-mismatch
kind: repairable
engine: sglang
model: smollm
faults:
- call:
    function: damage
command: '{serve}'
healthy: '{serve}'
