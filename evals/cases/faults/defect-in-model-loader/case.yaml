title: A misspelt class in vLLM's Llama, met in a full launch
source: https://github.com/vllm-project/vllm/issues/22232
family: engine-bug
engine: vllm
model: smollm
kind: unknown-defect
faults:
  - plant:
      path: vllm/model_executor/models/llama.py
      old: "AutoWeightsLoader(self)\n        return loader.load_weights(weights)\n"
      new: "AutoWeightLoader(self)\n        return loader.load_weights(weights)\n"
command: python -m vllm.entrypoints.openai.api_server --model ./model {cpu}
allow: [source]
