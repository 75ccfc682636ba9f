title: A stub on LD_LIBRARY_PATH shadows the driver's library
source: https://github.com/vllm-project/vllm/issues/11643
family: dependency
engine: vllm
model: tiny-llama
setup:
  - one_gpu:
faults:
  - shadow_library: libcuda.so.1
command: '{serve} --gpu-memory-utilization 0.05'
healthy: '{serve} --gpu-memory-utilization 0.05'
