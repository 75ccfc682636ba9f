title: A checkpoint saved from a compiled model, on the CUDA build
source: https://github.com/vllm-project/vllm/blob/v0.26.0/vllm/model_executor/models/utils.py
family: checkpoint-mismatch
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - prefix_tensors: _orig_mod.
command: '{serve} --gpu-memory-utilization 0.05'
healthy: '{serve} --gpu-memory-utilization 0.05'
