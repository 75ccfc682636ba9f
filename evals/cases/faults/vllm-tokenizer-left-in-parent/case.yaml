title: A trainer's checkpoint with no tokenizer, which was saved once in the folder above
source: https://github.com/tloen/alpaca-lora/issues/248
family: tokenizer
engine: vllm
model: tiny-llama
faults:
  - move: {source: model, target: output/checkpoint-200}
  - move: {source: output/checkpoint-200/tokenizer.json, target: output/tokenizer.json}
  - move:
      source: output/checkpoint-200/tokenizer_config.json
      target: output/tokenizer_config.json
command: vllm serve ./output/checkpoint-200 {cpu}
