title: vLLM and Ray know the node by different addresses
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'No available node types can fulfill resource requests? .{0,60}?node:(?P<address>[\w.:-]{1,80})'
  - 'Every node should have a unique IP address'
cause: vLLM asks Ray for {% if address %}the node {{ address }}{% else %}nodes by address{% endif %},
  and Ray has its nodes under other addresses, or has too few free GPUs there.
fixes:
  - summary: On each node, set VLLM_HOST_IP to that node's own address and give Ray the same one.
    kind: env
    safety: manual
    command: ray start --node-ip-address=$VLLM_HOST_IP ...
  - summary: Check with ray status and ray list nodes that all nodes have joined and their GPUs are
      free.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/7815
  - https://github.com/vllm-project/vllm/issues/13388
  - https://github.com/vllm-project/vllm/blob/v0.8.5/vllm/executor/ray_distributed_executor.py
example: |
  Error: No available node types can fulfill resource request {'node:10.0.0.5': 0.001, 'GPU': 1.0}.
