title: ZeroMQ is told to bind an address that this machine lacks
family: distributed
affected: any
signatures:
  - 'ZMQError: (?:No such device|Cannot assign requested address|Invalid argument \(addr)'
  - 'Neither 127\.0\.0\.1 nor ::1 are bound to a local interface'
cause: The engine binds a host name or an address that belongs to no interface here, such as a public or
  service address.
fixes:
  - summary: Set VLLM_HOST_IP (or --data-parallel-address, --dist-init-addr) to a numeric address that
      ip addr lists on this node, 127.0.0.1 on a single machine.
    kind: env
    safety: manual
  - summary: Upgrade {{ engine_name }}; some releases bound "localhost" or mishandled
      IPv6.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/7118
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/network_utils.py
example: |
  zmq.error.ZMQError: Cannot assign requested address (addr='tcp://203.0.113.7:40001')
