title: DeepEP cannot start NVSHMEM's RDMA transport
family: distributed
affected: any
signatures:
  - 'init failed for transport: IBGDA'
  - 'NVSHMEM API called before NVSHMEM initialization has completed'
  - 'ibgda\.cpp:\d+: (?:NULL value|non-zero status)'
  - 'nvshmem\w{0,30} (?:init\w{0,12}|setup connections|detect topo) failed'
  - 'DeepEP (?:error: CPU recv timeout|timeout check failed)'
cause: DeepEP needs GPU-initiated RDMA (IBGDA) on Mellanox adapters, and the driver, the container's
  rights or the choice of adapters does not allow it.
fixes:
  - summary: Enable IBGDA in the NVIDIA driver or load gdrdrv, pass /dev/infiniband to the container (it
      may need --privileged), and name the adapters in NVSHMEM_HCA_LIST, with NVSHMEM_IB_GID_INDEX on
      RoCE.
    kind: hardware
    safety: manual
  - summary: 'Or use an all-to-all back end without DeepEP (vLLM: --all2all-backend allgather_reducescatter;
      SGLang: --moe-a2a-backend none).'
    kind: args
    safety: tradeoff
    args: {--all2all-backend: false, --moe-a2a-backend: false}
sources:
  - https://github.com/sgl-project/sglang/issues/12533
  - https://github.com/deepseek-ai/DeepEP/issues/128
  - https://github.com/sgl-project/sglang/issues/7888
example: |
  transport.cpp:nvshmemi_transport_init:275: init failed for transport: IBGDA
