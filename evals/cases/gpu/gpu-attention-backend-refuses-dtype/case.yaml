title: FlashAttention is asked to run in float32
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cuda.py
family: device
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
command: '{serve} --gpu-memory-utilization 0.05 --dtype float32 --attention-backend FLASH_ATTN'
healthy: '{serve} --gpu-memory-utilization 0.05 --dtype float32'
