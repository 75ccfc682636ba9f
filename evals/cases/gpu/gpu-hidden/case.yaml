title: An empty CUDA_VISIBLE_DEVICES hides every GPU
source: https://github.com/vllm-project/vllm/issues/6896
family: device
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - env: {CUDA_VISIBLE_DEVICES: ''}
command: '{serve} --gpu-memory-utilization 0.05'
healthy: '{serve} --gpu-memory-utilization 0.05'
