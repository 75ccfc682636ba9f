title: The trainer's output folder, not the checkpoint inside it
source: https://github.com/vllm-project/vllm/issues/4416
family: access
engine: vllm
model: smollm
faults:
  - move: {source: model, target: model/checkpoint-500}
