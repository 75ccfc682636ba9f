title: A 4-bit shard with a hole over its quant_state
source: https://github.com/bitsandbytes-foundation/bitsandbytes/blob/0.42.0/bitsandbytes/utils.py
family: checkpoint-corrupt
engine: vllm
model: tiny-llama
runs_on: component
installation: sglang
setup:
  - install: [vllm==0.6.4, bitsandbytes==0.50.2]
  - component:
  - run: quantize.py
faults:
  - keep_in_hub_cache: model.safetensors
  - zero: {name: model.safetensors, at: 0.9}
healthy: &command >-
  python -m vllm.entrypoints.openai.api_server --model ./model
  --quantization bitsandbytes --load-format bitsandbytes
command: *command
damaged: [model/model.safetensors]
