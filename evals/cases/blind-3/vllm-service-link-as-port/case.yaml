title: A Kubernetes service named vllm put its address into the engine's port variable.
source: https://github.com/vllm-project/vllm/issues/34199
family: distributed
kind: repairable
engine: vllm
model: tiny-own
setup:
  - call: {function: build}
faults:
  - env:
      VLLM_PORT: 'tcp://127.0.0.1:8000'
      VLLM_SERVICE_HOST: '127.0.0.1'
      VLLM_SERVICE_PORT: '8000'
