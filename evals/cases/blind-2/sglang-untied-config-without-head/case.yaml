title: The config says the embeddings are untied, but the checkpoint has no output head.
source: https://github.com/QwenLM/Qwen3-VL-Embedding/issues/89
family: model-config
kind: repairable
engine: sglang
model: smollm
faults:
  - call: {function: untie}
