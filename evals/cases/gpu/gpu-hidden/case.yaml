title: An empty CUDA_VISIBLE_DEVICES hides every GPU
source: https://github.com/vllm-project/vllm/issues/6896
family: device
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - env: {CUDA_VISIBLE_DEVICES: ''}
command: vllm serve ./model --max-model-len 512
healthy: vllm serve ./model --max-model-len 512
