title: Start-up stops while the ranks look for each other
family: distributed
affected: any
signatures:
  - 'Init (?:torch distributed|nccl) begin'
  - 'world_size=\d+ rank=\d+ local_rank=\d+ distributed_init_method='
  - 'Waiting for \d+ local, [1-9]\d* remote core engine proc'
unless:
  - 'Traceback \(most recent|\b\w+Error: |startup complete|fired up and ready'
  - 'Init torch distributed ends|is using nccl|Load weight begin|Starting to load model|Loading (?:model weights|safetensors)'
confidence: possible
cause: The log ends while the ranks connect. One of them is missing, or uses an address or network
  interface that the others cannot reach.
fixes:
  - summary: On every node, set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME to the interface that links
      them. Give all the same reachable head address (--dist-init-addr, VLLM_HOST_IP per node), with
      --network host and open ports.
    kind: env
    safety: manual
  - summary: On a single machine, turn off peer-to-peer transfers, which costs bandwidth.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1
    env:
      NCCL_P2P_DISABLE: '1'
sources:
  - https://github.com/sgl-project/sglang/issues/958
  - https://github.com/sgl-project/sglang/issues/3666
example: |
  [2025-03-02 10:00:01 TP0] Init torch distributed begin.
  [2025-03-02 10:00:01 TP1] Init torch distributed begin.
