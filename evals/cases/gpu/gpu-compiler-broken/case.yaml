title: CC names a compiler that is not installed
source: https://github.com/vllm-project/vllm/issues/2997
family: dependency
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - env: {CC: /opt/toolchain/bin/gcc}
command: '{serve} --gpu-memory-utilization 0.05'
healthy: '{serve} --gpu-memory-utilization 0.05'
