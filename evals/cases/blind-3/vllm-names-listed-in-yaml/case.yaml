title: A YAML file gives the server two model names and switches a default off.
source: https://github.com/vllm-project/vllm/pull/23528
kind: healthy
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
command: '{serve} --config serve.yaml'
healthy: '{serve} --config serve.yaml'
