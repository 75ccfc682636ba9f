title: Names left by a data-parallel wrapper, whose tensors are skipped silently
source: https://github.com/vllm-project/vllm/issues/12783
family: checkpoint-mismatch
engine: sglang
model: smollm
faults:
  - prefix_tensors: module.
