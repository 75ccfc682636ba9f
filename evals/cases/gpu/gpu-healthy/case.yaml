title: A launch with nothing wrong
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/worker/gpu_worker.py
kind: healthy
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
command: vllm serve ./model --max-model-len 512 --kv-cache-memory-bytes 200000000 --gpu-memory-utilization 0.05
healthy: vllm serve ./model --max-model-len 512 --kv-cache-memory-bytes 200000000 --gpu-memory-utilization 0.05
