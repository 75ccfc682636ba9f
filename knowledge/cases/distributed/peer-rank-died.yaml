title: A rank lost its connection to another
family: distributed
affected: any
signatures:
  - 'gloo\S{0,80} .{0,60}Connection (?:closed|reset) by peer'
  - 'DistNetworkError|DistStoreError'
  - 'remote process exited or there was a network error'
confidence: possible
generic: true
cause: This rank only reports that another went away. The cause is in that rank's log, or in the network
  between them.
fixes:
  - summary: Read the first error on the other ranks and nodes, and check dmesg for an out-of-memory
      kill.
    kind: other
    safety: manual
  - summary: If none has one, set GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME on each node, and give
      containers --network host and --ipc=host.
    kind: env
    safety: manual
example: |
  torch.distributed.DistNetworkError: Failed to recv, got 0 bytes.
