title: NCCL finds no network interface
family: distributed
affected: any
signatures:
  - 'no socket interface found'
  - 'Socket ?: no interface found|No usable listening interface found'
cause: NCCL_SOCKET_IFNAME matches no interface on this node, or the node has none that is up.
fixes:
  - summary: Set NCCL_SOCKET_IFNAME on each node to an interface that ip addr lists there (lo on a
      single machine), or unset it.
    kind: env
    safety: tradeoff
    env: {NCCL_SOCKET_IFNAME: null}
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/bootstrap.cc
example: |
  ncclInternalError: Internal check failed. Last error: Bootstrap : no socket interface found
