title: Two flags are spelled with underscores, which vLLM accepts and SGLang does not.
source: https://github.com/sgl-project/sglang/issues/12818
family: arguments
kind: repairable
engine: sglang
model: tiny-own
setup:
  - call: {function: build}
command: '{serve} --served_model_name helper --reasoning_parser qwen3'
healthy: '{serve} --served-model-name helper --reasoning-parser qwen3'
