title: A chat template with a token that was added to the tokenizer alone
source: https://github.com/hiyouga/LlamaFactory/issues/7328
family: tokenizer
kind: no-repair
engine: vllm
model: smollm
faults:
  - replace_text:
      file: tokenizer_config.json
      old: '"added_tokens_decoder": {'
      new: '"added_tokens_decoder": {"49152": {"content": "<|turn|>", "special": true},'
  - replace_text: {file: tokenizer_config.json, old: <|im_start|>assistant, new: <|turn|>assistant}
request:
  messages: [{role: user, content: "What is the capital of France?"}]
