title: A ZeRO-3 save wrote empty placeholders for the large tensors
source: https://github.com/QwenLM/Qwen3/issues/831
family: checkpoint-corrupt
kind: no-repair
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
