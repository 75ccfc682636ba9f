title: The embeddings were resized for training, but the config is the base model's
source: https://github.com/vllm-project/vllm/issues/15124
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
