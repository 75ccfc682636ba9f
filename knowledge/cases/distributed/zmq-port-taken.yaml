title: A ZeroMQ port between the engine's processes is in use
family: distributed
affected: any
signatures:
  - 'ZMQError: Address (?:already )?in use'
captures:
  - 'addr=\W?tcp://\S{1,60}:(?P<port>\d+)'
cause: Another instance or a leftover process holds an internal port{% if port %}, {{ port }}{% endif
  %}.
fixes:
  - summary: 'Give each instance different ports: VLLM_PORT, --data-parallel-rpc-port, VLLM_NIXL_SIDE_CHANNEL_PORT
      and the KV events endpoint; or stop the leftover process.'
    kind: env
    safety: manual
  - summary: If the ranks of a single instance collide, upgrade {{ engine_name }},
      and leave VLLM_PORT unset.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/20965
  - https://github.com/vllm-project/vllm/issues/7196
  - https://github.com/gpustack/gpustack/issues/6019
example: |
  zmq.error.ZMQError: Address already in use (addr='tcp://127.0.0.1:5600')
