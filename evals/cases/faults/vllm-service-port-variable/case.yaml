title: A Kubernetes service called vllm puts its address in the port variable
source: https://github.com/vllm-project/vllm/issues/34199
family: distributed
engine: vllm
model: smollm
faults:
  - env: {VLLM_PORT: "tcp://127.0.0.1:8000"}
