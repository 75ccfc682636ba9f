title: FlashInfer finds no architecture that it supports
family: device
affected: any
signatures:
  - 'FlashInfer requires (?:GPUs with )?sm75'
  - 'KeyError: \W?sm_7\d'
cause: FlashInfer compiles for compute capability 7.5 and later. It also says this of a newer GPU when
  TORCH_CUDA_ARCH_LIST names older ones, or when the CUDA toolkit is too old to know the GPU.
fixes:
  - summary: Set TORCH_CUDA_ARCH_LIST and FLASHINFER_CUDA_ARCH_LIST to this GPU's compute capability
      alone. RTX 50 cards need CUDA toolkit 12.9 or later.
    kind: env
    safety: manual
  - summary: Do without FlashInfer's sampler, and choose another attention back end such as TRITON_ATTN.
    kind: env
    safety: tradeoff
    command: export VLLM_USE_FLASHINFER_SAMPLER=0
    engines:
      - vllm
    env:
      VLLM_USE_FLASHINFER_SAMPLER: '0'
  - summary: Do without FlashInfer, at some cost in speed.
    kind: args
    safety: tradeoff
    command: --attention-backend triton --sampling-backend pytorch
    engines:
      - sglang
    when: engine == "sglang"
    args:
      --attention-backend: triton
      --sampling-backend: pytorch
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/1115
  - https://github.com/flashinfer-ai/flashinfer/issues/3675
  - https://github.com/sgl-project/sglang/issues/931
example: |
  RuntimeError: FlashInfer requires GPUs with sm75 or higher
