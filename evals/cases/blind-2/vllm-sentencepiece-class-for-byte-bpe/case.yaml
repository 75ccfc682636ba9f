title: >-
  The tokenizer config names Llama's class for a byte-level BPE, which garbles the text.
source: https://github.com/huggingface/transformers/pull/47017
family: tokenizer
kind: repairable
engine: vllm
model: smollm
faults:
  - call: {function: rename_class}
