title: A shared-memory segment vanished before a rank opened it
family: distributed
affected: any
signatures:
  - '(?:FileNotFoundError|No such file or directory).{0,40}?/psm_\w+'
  - 'unlink shared memory /dev/shm/\S+ failed'
  - 'ShmRingBuffer\W{0,2} object has no attribute \W{0,2}(?:shared_memory|buf)'
  - 'Error while attaching to shared memory segment /dev/shm'
cause: A rank cannot find the segment that another created. The ranks do not share one /dev/shm although
  they report one address, or systemd removed it (RemoveIPC), or its owner died first.
fixes:
  - summary: Give each node or container its own VLLM_HOST_IP and host name (or NCCL_HOSTID), and let
      containers on one machine share /dev/shm with --ipc=host.
    kind: env
    safety: manual
  - summary: Under Slurm or after logging out, set RemoveIPC=no in /etc/systemd/logind.conf.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/54259
  - https://github.com/vllm-project/vllm/issues/18831
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/runtime_and_mpi_issues.rst
example: |
  FileNotFoundError: [Errno 2] No such file or directory: '/psm_1a2b3c4d'
