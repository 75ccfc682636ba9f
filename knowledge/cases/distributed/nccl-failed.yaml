title: NCCL fails without saying why
family: distributed
affected: any
signatures:
  - 'NCCL (?:error|failure)|RCCL error'
  - 'nccl(?:Internal|InvalidUsage|InvalidArgument|Remote)\w{0,5}'
  - 'DistBackendError'
confidence: possible
generic: true
cause: The ranks could not set up or use NCCL. Its own log, with NCCL_DEBUG=INFO, names the reason.
fixes:
  - summary: Run with NCCL_DEBUG=INFO. The usual cures are NCCL_P2P_DISABLE=1 on one machine, and
      NCCL_SOCKET_IFNAME or NCCL_IB_DISABLE=1 between machines.
    kind: env
    safety: tradeoff
    env: {NCCL_P2P_DISABLE: '1'}
  - summary: Give containers --ipc=host or more --shm-size, one GPU per rank, and the same NCCL version
      on every node.
    kind: other
    safety: manual
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/runtime_and_mpi_issues.rst
example: |
  RuntimeError: NCCL error: invalid usage (run with NCCL_DEBUG=WARN for details)
