title: >-
  A byte-level tokenizer is declared as the Llama class, which replaces its handling of spaces.
source: https://github.com/huggingface/transformers/pull/46686
family: tokenizer
kind: repairable
engine: vllm
model: smollm
faults:
  - call: {function: damage}
