title: Ray's compiled graph times out between pipeline stages
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'RayChannelTimeoutError'
  - 'increase RAY_CGRAPH_get_timeout'
confidence: possible
cause: A stage did not deliver in time, because its first step is slow or the link between the nodes is
  stuck.
fixes:
  - summary: Raise the timeout on every node, before Ray starts.
    kind: env
    safety: safe
    env: {RAY_CGRAPH_get_timeout: '900'}
    command: export RAY_CGRAPH_get_timeout=900
  - summary: Check NCCL between the nodes (NCCL_SOCKET_IFNAME), or upgrade vLLM and use
      --distributed-executor-backend mp with --nnodes.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/19703
  - https://github.com/vllm-project/vllm/issues/27116
example: |
  ray.exceptions.RayChannelTimeoutError: System error: Timed out waiting for object available to read.
