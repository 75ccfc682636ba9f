title: A fine-tune was saved as the whole PEFT state dict instead of being merged.
source: https://github.com/vllm-project/vllm/issues/1625
family: checkpoint-mismatch
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: unmerge}
