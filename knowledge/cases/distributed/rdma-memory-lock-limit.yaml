title: InfiniBand cannot register memory
family: distributed
affected: any
signatures:
  - 'ibv_(?:reg_(?:dmabuf_)?mr\w{0,8}|create_(?:cq|qp)) failed'
  - 'Failed to register memory.{0,80}(?:Cannot allocate memory|Bad address)'
confidence: possible
cause: RDMA buffers must be pinned, and the locked-memory limit or the adapter refused. An oversized
  NCCL_BUFFSIZE does the same, and so do some versions of the Linux kernel.
fixes:
  - summary: Lift the limit (ulimit -l unlimited; in a container, the flags below), and unset
      NCCL_BUFFSIZE if it is set.
    kind: other
    safety: manual
    command: docker run --ulimit memlock=-1 --cap-add IPC_LOCK ...
  - summary: Use TCP in place of InfiniBand, which is much slower between nodes.
    kind: env
    safety: tradeoff
    command: export NCCL_IB_DISABLE=1
    env:
      NCCL_IB_DISABLE: '1'
  - summary: If it began with an update of the Linux kernel, boot the earlier one.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/19613
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/networking_troubleshooting.rst
example: |
  node:71:90 [0] misc/ibvwrap.cc:183 NCCL WARN Call to ibv_reg_mr_iova2 failed with error Cannot allocate memory
