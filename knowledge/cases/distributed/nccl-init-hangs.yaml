title: Start-up stops at NCCL's first exchange
family: distributed
affected: any
signatures:
  - '(?:vLLM|sglang) is using nccl ?== ?[\d.]+'
  - 'NCCL INFO (?:Connected all (?:rings|trees)|comm \S+ rank \d+ .{0,120}Init (?:START|COMPLETE))'
  - '(?:generating|reading) GPU P2P access cache'
unless:
  - 'Traceback \(most recent|\b\w+Error: |startup complete|fired up and ready'
  - 'Loading (?:model weights|safetensors|weights)|Starting to load model|Load weight (?:begin|end)|Model
    loading took|GPU blocks|KV cache size'
confidence: possible
cause: The log ends where the GPUs first talk to each other. A hang there, often at 100% GPU use,
  usually means that peer-to-peer transfers are advertised and do not work, because of IOMMU, PCIe ACS
  or the driver.
fixes:
  - summary: Turn off peer-to-peer transfers, which costs bandwidth; also pass
      --disable-custom-all-reduce.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1
    env:
      NCCL_P2P_DISABLE: '1'
  - summary: For full speed, disable ACS and IOMMU (or boot with iommu=pt) and update the driver. Across
      nodes, set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME, and try NCCL_IB_DISABLE=1.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/12292
  - https://github.com/vllm-project/vllm/issues/5484
  - https://github.com/sgl-project/sglang/issues/3666
example: |
  INFO 03-02 10:00:01 utils.py:950] Found nccl from library libnccl.so.2
  INFO 03-02 10:00:01 pynccl.py:69] vLLM is using nccl==2.21.5
