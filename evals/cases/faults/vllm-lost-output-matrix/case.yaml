title: An untied model that was saved without its output matrix
source: https://github.com/huggingface/text-generation-inference/issues/2270
family: checkpoint-mismatch
engine: vllm
model: smollm
kind: no-repair
faults:
  - untie:
  - drop_tensors: ^lm_head
