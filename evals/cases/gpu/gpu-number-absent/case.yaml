title: CUDA_VISIBLE_DEVICES names a GPU that the machine lacks
source: https://github.com/vllm-project/vllm/blob/v0.26.0/vllm/platforms/cuda.py
family: device
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - env: {CUDA_VISIBLE_DEVICES: '64'}
command: '{serve} --gpu-memory-utilization 0.05'
healthy: '{serve} --gpu-memory-utilization 0.05'
