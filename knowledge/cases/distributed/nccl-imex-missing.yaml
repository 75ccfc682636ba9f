title: Multi-node NVLink is present and not configured
family: distributed
affected: any
signatures:
  - 'MNNVL \(cliqueSize \d+\) is available but not (?:working|supported)'
cause: The GPUs belong to a multi-node NVLink domain, and the process has no IMEX channel.
fixes:
  - summary: Start nvidia-imex, and pass /dev/nvidia-caps-imex-channels to the container.
    kind: hardware
    safety: manual
  - summary: Do without NVLink between nodes.
    kind: env
    safety: tradeoff
    command: export NCCL_MNNVL_ENABLE=0
    env:
      NCCL_MNNVL_ENABLE: '0'
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/mnnvl.cc
example: |
  node:71:71 [0] mnnvl.cc:74 NCCL WARN MNNVL (cliqueSize 8) is available but not working on this system.
