title: These GPUs cannot reach each other's memory
family: distributed
affected: any
signatures:
  - 'peer access is not supported between these two devices'
  - 'Can.t enable access between nodes \d+ and \d+'
  - 'peer mapping resources exhausted'
cause: The GPUs have no peer-to-peer path, as with most GeForce cards and many PCIe boards, and the
  engine tried to use one.
fixes:
  - summary: Use NCCL in place of the custom all-reduce (SGLang also has --enable-p2p-check;
      TensorRT-LLM builds with --use_custom_all_reduce disable).
    kind: args
    safety: tradeoff
    command: --disable-custom-all-reduce
    args:
      --disable-custom-all-reduce: true
  - summary: Keep NCCL from peer-to-peer transfers too.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1
    env:
      NCCL_P2P_DISABLE: '1'
sources:
  - https://github.com/sgl-project/sglang/issues/4814
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1499
example: |
  RuntimeError: CUDART error: peer access is not supported between these two devices
