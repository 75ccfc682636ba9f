title: An adapter's config has modules_to_save, though its file holds only low-rank pairs.
source: https://github.com/vllm-project/vllm/pull/14978
family: model-config
kind: repairable
engine: vllm
model: smollm
setup:
  - call: {function: build}
faults:
  - call: {function: list_modules}
command: '{serve} --enable-lora --lora-modules tuned=./adapter'
healthy: '{serve} --enable-lora --lora-modules tuned=./adapter'
