title: A trainer added a pad token for which the embedding has no row
source: https://github.com/hiyouga/LlamaFactory/issues/8611
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
- call:
    function: build
faults:
- call:
    function: damage
command: '{serve}'
healthy: '{serve}'
