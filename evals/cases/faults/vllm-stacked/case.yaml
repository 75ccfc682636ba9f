title: A cut download, a config that does not parse and an old flag
source: https://github.com/hiyouga/LlamaFactory/issues/365
family: checkpoint-corrupt
engine: vllm
model: smollm
faults:
  - record_download:
  - truncate: model.safetensors
  - delete: tokenizer.json
  - config: {architectures: [LLaMAForCausalLM]}
  - replace_text: {file: config.json, old: "\n}", new: ",\n}"}
command: "{serve} --disable-log-requests"
damaged: [model/model.safetensors]
