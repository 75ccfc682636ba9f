title: A network interface that this host does not have
source: https://github.com/gpustack/gpustack/issues/2125
family: distributed
engine: vllm
model: smollm
faults:
  - env: {GLOO_SOCKET_IFNAME: ib7}
