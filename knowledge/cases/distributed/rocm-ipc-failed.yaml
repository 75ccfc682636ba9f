title: AMD GPUs cannot share memory handles between ranks
family: distributed
affected: any
signatures:
  - 'hipIpc(?:Get|Open)MemHandle.{0,40}(?:failed|invalid)'
cause: The kernel driver does not support the kind of IPC handle that HSA_ENABLE_IPC_MODE_LEGACY
  selects, and some images set it to 1.
fixes:
  - summary: Use dma-buf handles (on an old driver, try 1 instead).
    kind: env
    safety: safe
    command: export HSA_ENABLE_IPC_MODE_LEGACY=0
    env:
      HSA_ENABLE_IPC_MODE_LEGACY: '0'
  - summary: Turn off peer-to-peer transfers, which costs bandwidth.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1
    env:
      NCCL_P2P_DISABLE: '1'
sources:
  - https://github.com/ROCm/rocm-systems/issues/2209
example: |
  node:71:71 [0] transport/p2p.cc:235 NCCL WARN hipIpcGetMemHandle failed : invalid argument
