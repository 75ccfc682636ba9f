title: An adapter's tensor names have one level too many, so it is not applied.
source: https://github.com/vllm-project/vllm/issues/34186
family: checkpoint-mismatch
kind: repairable
engine: vllm
model: smollm
setup:
  - call: {function: build}
faults:
  - call: {function: nest}
command: '{serve} --enable-lora --lora-modules tuned=./adapter'
healthy: '{serve} --enable-lora --lora-modules tuned=./adapter'
