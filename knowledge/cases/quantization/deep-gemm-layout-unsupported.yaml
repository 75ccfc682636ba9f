title: DeepGEMM does not support this GPU or scale layout
family: quantization
affected: any
signatures:
  - 'Unknown SF transformation'
  - '\.hpp:\d+\W{1,3}Unknown recipe'
  - 'Assertion error \W?\S{0,160}(?:deepgemm|deep_gemm|jit_kernels|csrc/apis)'
cause: DeepGEMM was chosen for the block-FP8 weights and failed on this GPU or on their scale format.
fixes:
  - summary: Turn DeepGEMM off and use the other FP8 kernels, which may be slower.
    kind: env
    safety: tradeoff
    command: export VLLM_USE_DEEP_GEMM=0
    engines:
      - vllm
    env:
      VLLM_USE_DEEP_GEMM: '0'
  - summary: Turn DeepGEMM off and use the other FP8 kernels, which may be slower.
    kind: env
    safety: tradeoff
    command: export SGLANG_ENABLE_JIT_DEEPGEMM=0
    engines:
      - sglang
    env:
      SGLANG_ENABLE_JIT_DEEPGEMM: '0'
  - summary: Upgrade {{ engine_name }} to a build whose DeepGEMM supports this GPU.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/47436
  - https://github.com/deepseek-ai/DeepGEMM/pull/324
example: |
  RuntimeError: Assertion error (csrc/apis/layout.hpp:59): Unknown SF transformation
