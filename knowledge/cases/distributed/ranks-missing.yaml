title: Not all ranks arrived at the rendezvous
family: distributed
affected: any
signatures:
  - 'waiting for clients\. (?P<joined>\d+)/(?P<world>\d+) clients joined'
  - 'Timed out initializing process group in store based barrier'
  - 'DistStoreError: (?:Socket Timeout|wait timeout)'
  - 'store->get\(\W{0,2}\w+\W{0,2}\) got error: (?:Socket Timeout|wait timeout)'
cause: '{% if joined %}Only {{ joined }} of {{ world }} ranks{% else %}Not all ranks{% endif %} joined in
  time. The others crashed earlier, were never started, or use another address.'
fixes:
  - summary: Read the missing ranks' logs. Start every node with the same head address and node count
      and its own --node-rank, and set VLLM_HOST_IP, GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME on each.
    kind: other
    safety: manual
  - summary: 'On one machine, check that as many GPUs are visible as {{ flag("tp") }} asks for. For slow nodes,
      raise the timeout (SGLang: --dist-timeout).'
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/9727
  - https://github.com/vllm-project/vllm/issues/15744
example: |
  torch.distributed.DistStoreError: Timed out after 601 seconds waiting for clients. 2/4 clients joined.
