title: A merged fine-tune was saved through its PEFT wrapper, which prefixed every tensor name.
source: https://github.com/vllm-project/vllm/issues/12961
family: checkpoint-mismatch
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
