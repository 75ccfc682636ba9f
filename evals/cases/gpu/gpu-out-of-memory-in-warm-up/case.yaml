title: A memory fraction that leaves nothing for CUDA graphs
source: https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/worker/gpu_model_runner.py
family: memory
engine: vllm
model: tiny-llama-wide-cache
setup:
  - one_gpu:
faults:
  - env: {VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS: '0'}
command: vllm serve ./model --max-model-len 512 --gpu-memory-utilization 0.993
healthy: vllm serve ./model --max-model-len 512
