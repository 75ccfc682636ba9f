title: A system call inside NCCL failed
family: distributed
affected: any
signatures:
  - 'NCCL.{0,160}?unhandled system error'
  - 'ncclSystemError'
unless:
  - '/dev/shm/nccl|ibv_\w+ failed|socket(?:Start|Poll)Connect|Driver/library version mismatch'
confidence: possible
cause: NCCL names the failed call only with NCCL_DEBUG=INFO. On one machine it is mostly a small
  /dev/shm; between machines, the network interface or InfiniBand.
fixes:
  - summary: Give the container more shared memory (--shm-size or --ipc=host; on Kubernetes, a Memory
      emptyDir at /dev/shm) and the IPC_LOCK capability.
    kind: other
    safety: manual
    command: docker run --ipc=host --ulimit memlock=-1 ...
  - summary: Set NCCL_SOCKET_IFNAME to the right interface, and try NCCL_IB_DISABLE=1 or
      NCCL_P2P_DISABLE=1 to find the transport at fault.
    kind: env
    safety: tradeoff
    env: {NCCL_IB_DISABLE: '1'}
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/runtime_and_mpi_issues.rst
  - https://github.com/vllm-project/vllm/issues/6689
example: |
  RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)
