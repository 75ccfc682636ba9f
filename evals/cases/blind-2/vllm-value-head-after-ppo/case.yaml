title: A checkpoint from PPO training still carries its value head.
source: https://github.com/hiyouga/LlamaFactory/issues/8635
family: checkpoint-mismatch
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: add_head}
