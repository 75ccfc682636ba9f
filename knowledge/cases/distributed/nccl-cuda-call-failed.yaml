title: A CUDA call inside NCCL failed
family: distributed
affected: any
signatures:
  - 'NCCL error.{0,160}?unhandled cuda error'
  - 'ncclUnhandledCudaError'
unless:
  - 'out of memory|driver version is insufficient|NCCL WARN Cuda failure \d* ?\W?(?:named symbol|operation
    not supported)'
confidence: possible
cause: NCCL names the failed call only with NCCL_DEBUG=INFO. At start-up it is mostly peer-to-peer, NVLS
  or cuMem memory that the machine does not support, or too little shared memory.
fixes:
  - summary: Turn off the transports that need such support, at a cost in bandwidth, then bring them
      back one by one.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1 NCCL_NVLS_ENABLE=0 NCCL_CUMEM_HOST_ENABLE=0
    env:
      NCCL_P2P_DISABLE: '1'
      NCCL_NVLS_ENABLE: '0'
      NCCL_CUMEM_HOST_ENABLE: '0'
  - summary: Start the container with --ipc=host or a larger --shm-size, free the GPUs, and check that
      the driver is new enough for the installed nvidia-nccl (upgrade either).
    kind: other
    safety: manual
    command: NCCL_DEBUG=INFO
sources:
  - https://github.com/vllm-project/vllm/issues/6732
  - https://github.com/vllm-project/vllm/issues/21661
example: |
  RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)
