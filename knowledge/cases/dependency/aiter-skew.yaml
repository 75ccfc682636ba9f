title: AMD's AITER kernels are missing or of another version
family: dependency
affected: any
signatures:
  - 'Error: No module named \W{0,2}aiter'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}aiter'
  - 'module \W?aiter[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}'
cause: The engine calls AITER kernels that this ROCm environment does not have.
fixes:
  - summary: Install or upgrade AITER from ROCm/aiter at the commit that the engine pins, or use the matching
      ROCm Docker image.
    kind: package
    safety: risky
  - summary: Turn AITER off and use slower kernels.
    kind: env
    safety: tradeoff
    command: export VLLM_ROCM_USE_AITER=0 SGLANG_USE_AITER=0
    env:
      VLLM_ROCM_USE_AITER: '0'
      SGLANG_USE_AITER: '0'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/envs.py
example: |
  ModuleNotFoundError: No module named 'aiter.ops.triton.mha'
