title: InfiniBand or RoCE packets do not arrive
family: distributed
affected: any
signatures:
  - 'ibv_modify_qp failed'
  - 'NET/IB ?: Got (?:completion|CQE) (?:from peer|with error)'
  - 'IBV_WC_RETRY_EXC_ERR|transport retry counter exceeded'
cause: 'The RDMA adapters that NCCL chose cannot reach each other: a wrong adapter, a wrong RoCE GID index,
  or a link that is down.'
fixes:
  - summary: Name the connected adapters in NCCL_IB_HCA (see ibstat), and on RoCE set NCCL_IB_GID_INDEX
      to the v2 entry that show_gids lists.
    kind: env
    safety: manual
  - summary: Use TCP over NCCL_SOCKET_IFNAME, which is much slower.
    kind: env
    safety: tradeoff
    command: export NCCL_IB_DISABLE=1
    env:
      NCCL_IB_DISABLE: '1'
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/networking_troubleshooting.rst
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/misc/ibvwrap.cc
example: |
  node:71:90 [0] misc/ibvwrap.cc:302 NCCL WARN Call to ibv_modify_qp failed with 110 Connection timed out
