title: A trainer saved the rotary caches along with the weights
source: https://github.com/vllm-project/vllm/issues/1977
kind: healthy
engine: vllm
model: smollm
setup:
- call:
    function: build
command: '{serve}'
healthy: '{serve}'
