title: A rank cannot reach the rendezvous address
family: distributed
affected: any
signatures:
  - 'client socket has (?:timed out|failed to connect).{0,80}?(?:connect to|address of) (?:any network address
    of )?\((?P<host>[^,()]{1,80}), ?(?P<port>\d+)\)'
  - 'TCP client failed to connect/validate to host'
  - 'DistNetworkError: (?:Connection refused|The client socket)'
cause: Nothing answers at {% if host %}{{ host }}:{{ port }}{% else %}the address of rank 0{% endif %}.
  The engine guessed an address that is not this machine's, or a firewall is in the way, or rank 0 never
  started.
fixes:
  - summary: 'Set VLLM_HOST_IP (SGLang: --dist-init-addr) to an address that all ranks can reach, 127.0.0.1
      on a single machine, and GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME to its interface.'
    kind: env
    safety: manual
  - summary: Open the port in the firewall, and use --network host between containers. Under torchrun or
      accelerate, start vLLM with plain python or with distributed_executor_backend="external_launcher".
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/19670
  - https://github.com/vllm-project/vllm/issues/15744
  - https://github.com/vllm-project/vllm/issues/7939
example: |
  torch.distributed.DistNetworkError: The client socket has timed out after 600s while trying to connect to (10.0.0.5, 41233).
