title: The weight index lists six shards, but the complete model was saved in three.
source: https://github.com/Neph0s/CoSER/issues/3
family: checkpoint-corrupt
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: old_index}
