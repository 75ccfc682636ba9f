title: A misspelt method in vLLM's reader of safetensors headers
source: https://github.com/vllm-project/vllm/issues/17608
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
      old: f.read(length_of_metadata).decode(
      new: f.read(length_of_metadata).decodes(
healthy: &command python -m vllm.entrypoints.openai.api_server --model ./model {cpu}
command: *command
allow: [source]
