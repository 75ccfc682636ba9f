title: Every tensor name starts with the prefix that torch.compile adds.
source: https://github.com/instructlab/training/pull/601
family: checkpoint-mismatch
kind: repairable
engine: sglang
model: smollm
faults:
  - call: {function: prefix}
