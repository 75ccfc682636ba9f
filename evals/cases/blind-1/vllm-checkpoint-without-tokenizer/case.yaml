title: A trainer's checkpoint folder has no tokenizer; the run's folder above it has
source: https://github.com/tloen/alpaca-lora/issues/248
family: tokenizer
kind: repairable
engine: vllm
model: smollm
setup:
- call:
    function: build
command: vllm serve ./model/checkpoint-500 {cpu}
healthy: vllm serve ./model/checkpoint-500 --tokenizer ./model {cpu}
request:
  messages:
  - role: user
    content: Name three things to pack for a hike.
