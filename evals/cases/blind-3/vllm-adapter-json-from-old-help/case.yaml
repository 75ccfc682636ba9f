title: The adapter is described in JSON with a path key that only an old help text mentioned.
source: https://github.com/vllm-project/vllm/pull/12319
family: arguments
kind: repairable
engine: vllm
model: smollm
setup:
  - call: {function: build}
command: >-
  {serve} --enable-lora --lora-modules '{"name": "support", "local_path": "adapters/support"}'
healthy: '{serve} --enable-lora --lora-modules support=adapters/support'
