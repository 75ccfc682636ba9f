title: A full-length download with a hole, which the engine loads silently
source: https://github.com/ollama/ollama/issues/941
family: checkpoint-corrupt
engine: vllm
model: smollm
faults:
  - record_download:
  - zero: model.safetensors
damaged: [model/model.safetensors]
