title: Another process holds half of the GPU
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/worker/utils.py
family: memory
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - hold_gpu_memory: 0.5
command: vllm serve ./model --max-model-len 512 --enforce-eager
healthy: vllm serve ./model --max-model-len 512 --enforce-eager
