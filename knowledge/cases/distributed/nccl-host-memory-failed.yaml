title: NCCL's cuMem host buffers need NUMA support
family: distributed
affected: any
signatures:
  - '(?:include/alloc\.h|transport/shm\.cc|misc/shmutils\.cc):\d+ NCCL WARN Cuda failure (?!\d* ?\W?out of
    memory)'
  - 'cuMemHost\w{0,20}.{0,60}(?:fail|invalid)|(?:Segfault|Segmentation fault).{0,400}?cuMemCreate'
cause: From 2.24, NCCL allocates host buffers through cuMem, which fails in virtual machines, WSL and
  containers without NUMA support.
fixes:
  - summary: Use /dev/shm for them instead.
    kind: env
    safety: safe
    command: export NCCL_CUMEM_HOST_ENABLE=0
    env:
      NCCL_CUMEM_HOST_ENABLE: '0'
  - summary: Upgrade nvidia-nccl to 2.26.5 or later, which falls back by itself, or start the container
      with --cap-add SYS_NICE.
    kind: package
    safety: manual
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/runtime_and_mpi_issues.rst
example: |
  node:71:71 [0] include/alloc.h:65 NCCL WARN Cuda failure 1 'invalid argument'
