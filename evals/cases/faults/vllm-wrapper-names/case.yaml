title: Names left by torch.compile, and a trainer's value head
source: https://github.com/vllm-project/vllm/issues/12783
family: checkpoint-mismatch
engine: vllm
model: smollm
faults:
  - prefix_tensors: _orig_mod.
  - add_tensors: {v_head.summary.weight: [1, 576], v_head.summary.bias: [1]}
