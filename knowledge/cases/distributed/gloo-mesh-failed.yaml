title: Gloo cannot connect the ranks
family: distributed
affected: any
signatures:
  - 'Gloo connectFullMesh failed'
  - 'gloo/transport/tcp/\w+\.(?:cc|h):\d+\W{1,3}.{0,80}?(?:connect \[|Connection refused|timed out connecting|No
    route to host|Network is unreachable)'
  - 'ss1\.ss_family == ss2\.ss_family'
cause: Gloo advertises the address that the host name resolves to. That is often 127.0.0.1, or an
  interface that the other nodes cannot reach.
fixes:
  - summary: On every node, before Ray or the engine starts, set GLOO_SOCKET_IFNAME and
      NCCL_SOCKET_IFNAME to the interface that links the nodes.
    kind: env
    safety: manual
    command: export GLOO_SOCKET_IFNAME=eth0 NCCL_SOCKET_IFNAME=eth0
  - summary: Map each host name to its real address in /etc/hosts, set VLLM_HOST_IP per node, and run
      containers with --network host.
    kind: other
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/3226
  - https://github.com/vllm-project/vllm/issues/7074
  - https://github.com/vllm-project/vllm/issues/5094
example: |
  RuntimeError: Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no error
