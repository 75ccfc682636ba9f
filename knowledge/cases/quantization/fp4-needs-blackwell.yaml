title: The FP4 kernels are not available for this GPU
family: quantization
affected: any
signatures:
  - 'does not support NVFP4 quantization'
  - 'No compiled (?:nvfp4|cutlass_scaled_fp4|cutlass_fp4)'
  - 'not support mxfp4 computation'
  - '(?:NVFP4|MXFP4|FP4) .{0,50}(?:requires|only supported on) .{0,20}(?:Blackwell|SM ?1\d\d|compute capability)'
  - '\[FP4 gemm Runner\] Failed'
cause: >-
  FP4 kernels exist for Blackwell GPUs only, and each build includes them for certain chips. This GPU is
  not among them.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to a build with FP4 kernels for this GPU (CUDA 12.8 or later) or with the
      Marlin fallback.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Serve an FP8, AWQ, GPTQ or BF16 checkpoint, or use a Blackwell GPU.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/layers/quantization/utils/nvfp4_moe_support.py
  - https://github.com/vllm-project/vllm/issues/19853
example: |
  ValueError: Current platform does not support NVFP4 quantization. Please use Blackwell and above.
