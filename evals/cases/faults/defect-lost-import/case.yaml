title: An import that was lost from vLLM's reader of a model's JSON files
source: https://github.com/vllm-project/vllm/issues/22232
family: engine-bug
engine: vllm
model: tiny-llama
kind: unknown-defect
runs_on: component
setup:
  - component:
faults:
  - plant:
      path: vllm/transformers_utils/repo_utils.py
      old: "import json\n"
      new: ""
healthy: &command python -m vllm.entrypoints.openai.api_server --model ./model {cpu}
command: *command
allow: [source]
