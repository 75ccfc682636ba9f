title: A tuple where vLLM's reader of safetensors headers needs a number
source: https://github.com/vllm-project/vllm/pull/27733
family: engine-bug
engine: vllm
model: tiny-llama
kind: unknown-defect
runs_on: component
setup:
  - component:
faults:
  - plant:
      path: vllm/transformers_utils/utils.py
      old: f.read(8))[0]
      new: f.read(8))
healthy: &command python -m vllm.entrypoints.openai.api_server --model ./model {cpu}
command: *command
allow: [source]
