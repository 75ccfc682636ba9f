title: A network interface that this host does not have
source: https://github.com/vllm-project/vllm/issues/20965
family: distributed
engine: vllm
model: smollm
faults:
  - env: {GLOO_SOCKET_IFNAME: ib7}
