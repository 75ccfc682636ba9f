title: Fine-tuning appended a pad token to the vocabulary but no row to the embeddings.
source: https://github.com/hiyouga/LlamaFactory/issues/8611
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: add_pad}
