title: NCCL cannot use NVLink SHARP
family: distributed
affected: any
signatures:
  - 'Failed to bind NVLink SHARP'
  - 'transport/nvls\.cc:\d+ NCCL WARN'
cause: NCCL could not set up multicast over NVSwitch, which points to Fabric Manager or to a virtual
  machine with only some of the GPUs.
fixes:
  - summary: Turn NVLS off, which costs a little bandwidth.
    kind: env
    safety: tradeoff
    command: export NCCL_NVLS_ENABLE=0
    env:
      NCCL_NVLS_ENABLE: '0'
  - summary: Reset the GPUs and restart nvidia-fabricmanager, in the driver's version.
    kind: hardware
    safety: manual
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/transport/nvls.cc
  - https://github.com/vllm-project/vllm/issues/6732
example: |
  node:71:71 [0] transport/nvls.cc:158 NCCL WARN Cuda failure 1 'invalid argument'
