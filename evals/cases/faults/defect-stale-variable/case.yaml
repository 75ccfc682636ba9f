title: A variable that was renamed in one place in Transformers' reader of configs
source: https://github.com/vllm-project/vllm/issues/23342
family: dependency
engine: vllm
model: tiny-llama
kind: unknown-defect
runs_on: component
setup:
  - component:
faults:
  - plant:
      path: transformers/configuration_utils.py
      old: config_dict = json.loads(text)
      new: config_dict = json.loads(content)
healthy: &command python -m vllm.entrypoints.openai.api_server --model ./model {cpu}
command: *command
allow: [source]
