title: An adapter trained through a multimodal wrapper names modules that the text model lacks.
source: https://github.com/vllm-project/vllm/issues/34186
family: checkpoint-mismatch
kind: repairable
engine: vllm
model: smollm
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
command: '{serve} --enable-lora --lora-modules tuned=./adapter'
healthy: '{serve} --enable-lora --lora-modules tuned=./adapter'
