title: The shards are complete, but the index is left from a save with twice as many files.
source: https://github.com/Neph0s/CoSER/issues/3
family: checkpoint-mismatch
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
