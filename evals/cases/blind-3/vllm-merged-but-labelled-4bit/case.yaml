title: A QLoRA run was merged to 16 bits, yet its config still declares 4-bit weights.
source: https://github.com/vllm-project/vllm/issues/11765
family: quantization
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
