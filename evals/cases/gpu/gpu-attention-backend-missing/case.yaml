title: An attention backend that only the ROCm build has
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cuda.py
family: device
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
command: '{serve} --gpu-memory-utilization 0.05 --attention-backend ROCM_AITER_FA'
healthy: '{serve} --gpu-memory-utilization 0.05'
