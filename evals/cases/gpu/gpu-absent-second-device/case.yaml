title: Two tensor-parallel ranks, and one visible GPU
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/parallel.py
family: parallelism
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
command: '{serve} --gpu-memory-utilization 0.05 --tensor-parallel-size 2'
healthy: '{serve} --gpu-memory-utilization 0.05'
