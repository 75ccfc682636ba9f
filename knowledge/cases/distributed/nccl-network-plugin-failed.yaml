title: The network that NCCL was told to use is not available
family: distributed
affected: any
signatures:
  - 'NCCL WARN (?:Error: )?network \S{1,30} not found'
  - 'Failed to initialize any NET plugin'
  - 'NCCL WARN NET/(?:OFI|gIB|FasTrak)\b.{0,120}(?:fail|unable|error)'
cause: NCCL_NET or a cloud's plugin asks for a transport whose library or adapter this node lacks.
fixes:
  - summary: Let NCCL choose among its own transports.
    kind: env
    safety: tradeoff
    command: unset NCCL_NET NCCL_NET_PLUGIN
    env:
      NCCL_NET: null
      NCCL_NET_PLUGIN: null
  - summary: Or force TCP, or install the plugin and pass its devices to the container.
    kind: env
    safety: manual
    command: export NCCL_NET=Socket NCCL_NET_PLUGIN=none
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/plugin/net.cc
example: |
  node:71:71 [0] plugin/net.cc:334 NCCL WARN Failed to initialize any NET plugin
