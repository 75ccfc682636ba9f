title: A chat fine-tune that kept the end token of its base model
source: https://github.com/hiyouga/LlamaFactory/issues/7454
family: tokenizer
engine: vllm
model: smollm
faults:
  - config: {eos_token_id: 0}
  - edit_json: {file: generation_config.json, eos_token_id: 0}
  - edit_json: {file: tokenizer_config.json, eos_token: <|endoftext|>}
  - edit_json: {file: special_tokens_map.json, eos_token: <|endoftext|>}
