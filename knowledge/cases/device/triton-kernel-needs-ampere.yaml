title: Triton cannot compile a kernel for Volta or Turing
family: device
affected: any
signatures:
  - 'mma -> mma layout conversion'
  - 'Failed to compute parent layout for slice layout'
  - 'Unsupported conversion from (?:b?f16) to f16|Unsupported rounding mode for conversion'
  - 'LLVM ERROR: Cannot select: intrinsic %llvm\.nvvm'
cause: A Triton kernel, usually the one for chunked prefill and prefix caching, uses matrix layouts that
  Triton does not support before Ampere.
fixes:
  - summary: 'Turn off chunked prefill and prefix caching, which slows long prompts (older releases: --enable-chunked-prefill=False).'
    kind: args
    safety: tradeoff
    command: --no-enable-chunked-prefill --no-enable-prefix-caching
    engines:
      - vllm
    args:
      --no-enable-chunked-prefill: true
      --no-enable-prefix-caching: true
  - summary: Use an Ampere or newer GPU, or an older release with triton 3.2 or earlier. LoRA and MoE
      kernels meet the same limit.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/8024
  - https://github.com/vllm-project/vllm/issues/17152
  - https://github.com/vllm-project/vllm/issues/2729
example: |
  LLVM ERROR: Failed to compute parent layout for slice layout.
