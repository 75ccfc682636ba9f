title: The allocator's setting has true where torch wants True
source: https://github.com/pytorch/pytorch/blob/v2.11.0/c10/core/AllocatorConfig.cpp
family: arguments
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - env: {PYTORCH_CUDA_ALLOC_CONF: 'expandable_segments:true'}
command: '{serve} --gpu-memory-utilization 0.05'
healthy: '{serve} --gpu-memory-utilization 0.05'
