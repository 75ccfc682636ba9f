title: A rank never joined a collective operation
family: distributed
affected: any
signatures:
  - 'Watchdog caught collective operation timeout'
  - 'Timed out waiting \d+ms for (?:recv|send) operation'
  - 'ProcessGroupNCCL.s watchdog got stuck'
captures:
  - 'Timeout\(ms\)=(?P<ms>\d+)'
confidence: possible
cause: Some ranks waited{% if ms %} {{ ms // 1000 }} s{% endif %} for another that was still loading,
  had died, or could not be reached.
fixes:
  - summary: If it hangs at the first exchange, turn off peer-to-peer transfers and pass
      --disable-custom-all-reduce; between nodes, check NCCL_SOCKET_IFNAME.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1
    env:
      NCCL_P2P_DISABLE: '1'
  - summary: 'If one rank loads slowly, raise the timeout (SGLang: --dist-timeout 3600; vLLM: --distributed-timeout-seconds)
      or put the weights on a local disk.'
    kind: args
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/3784
  - https://github.com/vllm-project/vllm/issues/5484
example: |
  [rank1]:[E ProcessGroupNCCL.cpp:616] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600021 milliseconds before timing out.
