title: A trainer's checkpoint lacks the chat template that its run folder has
source: https://github.com/hiyouga/LlamaFactory/issues/5836
family: tokenizer
engine: vllm
model: smollm
faults:
  - move: {source: model, target: model/checkpoint-500}
  - copy_from_snapshot: tokenizer_config.json
  - edit_json: {file: checkpoint-500/tokenizer_config.json, remove: [chat_template]}
command: vllm serve ./model/checkpoint-500 {cpu}
