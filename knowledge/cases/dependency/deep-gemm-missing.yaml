title: DeepGEMM is missing or outdated
family: dependency
affected: any
signatures:
  - 'DeepGEMM backend is (?:not available|unavailable)'
  - 'Error: No module named \W{0,2}deep_gemm'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}deep_gemm'
  - 'module \W?deep_gemm[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}'
  - 'requires DeepGEMM'
  - 'deep_gemm[\w/.-]{0,80}: undefined symbol'
cause: The FP8 or sparse-attention kernels of this model come from DeepGEMM, which is absent or does not match
  the engine.
fixes:
  - summary: Install or rebuild DeepGEMM at the commit that the engine pins (tools/install_deepgemm.sh in
      vLLM), or upgrade {{ engine_name }}.
    kind: package
    safety: risky
  - summary: Turn DeepGEMM off and use slower FP8 kernels; sparse-attention models cannot.
    kind: env
    safety: tradeoff
    command: export VLLM_USE_DEEP_GEMM=0
    engines:
      - vllm
    env:
      VLLM_USE_DEEP_GEMM: '0'
  - summary: Turn DeepGEMM off and use slower FP8 kernels.
    kind: env
    safety: tradeoff
    command: export SGLANG_ENABLE_JIT_DEEPGEMM=0
    engines:
      - sglang
    env:
      SGLANG_ENABLE_JIT_DEEPGEMM: '0'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/deep_gemm.py
example: |
  RuntimeError: DeepGEMM backend is not available or outdated. Please install or update the `deep_gemm` to a newer version to enable FP8 kernels.
