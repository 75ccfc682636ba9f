title: The KV transfer engine finds no usable RDMA device
family: distributed
affected: any
signatures:
  - 'Mooncake Transfer Engine initialization failed'
  - 'No (?:available RNIC|RDMA devices found)'
  - 'NIXL_ERR_BACKEND|nixlBackendError'
  - 'UCX ERROR no (?:active messages|usable) transports?'
unless:
  - 'startup complete|fired up and ready'
confidence: possible
cause: Mooncake or NIXL could not open a transport between prefill and decode, mostly because the RDMA
  devices are absent from the container or wrongly named.
fixes:
  - summary: Pass /dev/infiniband with --ulimit memlock=-1, and name devices that ibv_devices lists
      (--disaggregation-ib-device, UCX_NET_DEVICES).
    kind: other
    safety: manual
  - summary: 'Without RDMA, use TCP, which is slower: MC_FORCE_TCP=1 for Mooncake, UCX_TLS=tcp,cuda_copy for
      NIXL.'
    kind: env
    safety: tradeoff
    env: {MC_FORCE_TCP: '1', UCX_TLS: 'tcp,cuda_copy'}
sources:
  - https://github.com/kvcache-ai/Mooncake/issues/257
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/runtime_and_mpi_issues.rst
example: |
  RuntimeError: Mooncake Transfer Engine initialization failed.
