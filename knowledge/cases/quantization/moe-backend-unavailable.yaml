title: No MoE kernel supports this quantization here
family: quantization
engines:
  - vllm
affected: any
signatures:
  - 'No (?:FP8|NvFp4|MXFP4|MXFP8|WNA16|Int8|W4A8)[\w ]{0,6} MoE backend supports'
  - 'no FlashInfer \w+ MoE backend supports'
  - 'no compatible MXFP4 MoE backend'
  - 'MoE backend \S{1,40} does not support the deployment'
  - 'moe_backend=\S{1,40} is not supported for'
  - 'Unsupported mxfp4_backend'
cause: >-
  None of the allowed MoE kernels handles this quantization with this GPU, activation and parallel layout.
  A forced back end often causes it.
fixes:
  - summary: >-
      Remove --moe-backend and the VLLM_USE_FLASHINFER_MOE_* variables, or choose --moe-backend marlin.
    kind: env
    safety: tradeoff
    command: --moe-backend auto
    args:
      --moe-backend: false
    env:
      VLLM_USE_FLASHINFER_MOE_FP4:
      VLLM_USE_FLASHINFER_MOE_FP8:
  - summary: On ROCm, dequantize the experts as they run with --moe-backend emulation, which is much slower.
    kind: args
    safety: manual
    when: platform == "rocm" and logged("mxfp4")
  - summary: >-
      Upgrade vLLM, which adds kernels for more GPUs, or serve another quantization such as AWQ or BF16.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/fused_moe/oracle/nvfp4.py
example: |
  NotImplementedError: No NvFp4 MoE backend supports the deployment configuration.
