title: >-
  The embeddings were padded for training, but the config keeps the old vocabulary size.
source: https://github.com/huggingface/transformers/issues/29856
family: checkpoint-mismatch
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: old_size}
