title: A byte-level tokenizer under Llama's class, which garbles text silently
source: https://github.com/huggingface/transformers/issues/45488
family: tokenizer
engine: vllm
model: smollm
faults:
  - replace_text: {file: tokenizer_config.json, old: GPT2Tokenizer, new: LlamaTokenizerFast}
