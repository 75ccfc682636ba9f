title: The CUDA toolkit is too old for this GPU
family: dependency
affected: any
signatures:
  - 'Unsupported gpu architecture \W?compute_(?P<sm>\d+)'
  - 'SM 12\.x requires CUDA >= ?12\.\d'
  - 'nvcc fatal ?: (?:Unknown option|Value \W?c\+\+\d+\W? is not defined)'
  - 'NVCC version (?:should|must) be'
cause: The nvcc on PATH is older than the kernels{% if sm %} for sm_{{ sm }}{% endif %} need. Hopper needs
  CUDA 12 and Blackwell 12.8 or later.
fixes:
  - summary: Upgrade the CUDA toolkit to 12.8 or later (12.9 or 13.0 for sm_103 and sm_121), and point
      CUDA_HOME and PATH at that nvcc.
    kind: package
    safety: manual
    command: export CUDA_HOME=/usr/local/cuda PATH=/usr/local/cuda/bin:$PATH
  - summary: Avoid FlashInfer's compilation, at some cost in speed.
    kind: args
    safety: tradeoff
    command: --attention-backend triton --sampling-backend pytorch
    engines:
      - sglang
    args:
      --attention-backend: triton
      --sampling-backend: pytorch
  - summary: Avoid FlashInfer's compilation, at some cost in speed, or install flashinfer-jit-cache.
    kind: env
    safety: tradeoff
    command: export VLLM_USE_FLASHINFER_SAMPLER=0
    engines:
      - vllm
    env:
      VLLM_USE_FLASHINFER_SAMPLER: '0'
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/1658
  - https://github.com/dusty-nv/jetson-containers/issues/1186
example: |
  nvcc fatal   : Unsupported gpu architecture 'compute_120a'
