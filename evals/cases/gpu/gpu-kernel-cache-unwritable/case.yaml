title: Triton's cache is in a folder that cannot be made
source: https://github.com/triton-lang/triton/blob/v3.6.0/python/triton/runtime/cache.py
family: dependency
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - env: {TRITON_CACHE_DIR: /proc/triton}
command: '{serve} --gpu-memory-utilization 0.05'
healthy: '{serve} --gpu-memory-utilization 0.05'
