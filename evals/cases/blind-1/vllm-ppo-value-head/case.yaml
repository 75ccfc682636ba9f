title: A PPO run left its value head in a pickled checkpoint
source: https://github.com/hiyouga/LlamaFactory/issues/8635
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
    torch: true
command: '{serve}'
healthy: '{serve}'
