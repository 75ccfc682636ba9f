title: A kernel for one GPU generation is chosen on another
family: device
affected: any
signatures:
  - 'No supported CUDA architectures found for major versions'
  - '(?:Tllm\w{0,30}Runner|fmhaRunner|deep_?gemm).{0,200}?Unsupported architecture'
  - 'does not support backend \W?\w+\W? with capability \d+'
  - 'Arch conditional MMA instruction used without targeting'
cause: The engine chose a FlashInfer, TensorRT-LLM or DeepGEMM kernel that exists only for some GPUs.
  Usually it is one for SM100 (B200) on an SM120 card (RTX 50, RTX PRO, DGX Spark).
fixes:
  - summary: Upgrade {{ engine_name }} and FlashInfer to a release with SM120
      support, with CUDA toolkit 12.9 or later.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Choose Triton kernels, and turn DeepGEMM off with SGLANG_ENABLE_JIT_DEEPGEMM=0.
    kind: args
    safety: tradeoff
    args: {--moe-runner-backend: triton, --attention-backend: triton}
    env: {SGLANG_ENABLE_JIT_DEEPGEMM: '0'}
    command: --moe-runner-backend triton --attention-backend triton
    engines:
      - sglang
  - summary: 'Choose portable kernels: Triton attention, the Marlin or Triton MoE back end, and VLLM_USE_DEEP_GEMM=0.'
    kind: args
    safety: tradeoff
    args: {--attention-backend: TRITON_ATTN}
    env: {VLLM_USE_DEEP_GEMM: '0'}
    command: --attention-backend TRITON_ATTN
    engines:
      - vllm
sources:
  - https://github.com/sgl-project/sglang/issues/13342
  - https://github.com/vllm-project/vllm/pull/31740
example: |
  RuntimeError: No supported CUDA architectures found for major versions [10].
