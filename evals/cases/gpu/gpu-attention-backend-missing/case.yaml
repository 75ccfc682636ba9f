title: An attention backend that only the ROCm build has
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cuda.py
family: device
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
command: vllm serve ./model --max-model-len 512 --attention-backend ROCM_AITER_FA
healthy: vllm serve ./model --max-model-len 512
