title: AITER has no kernels for this AMD GPU
family: device
affected: any
signatures:
  - 'invalid argument for (?:fmha|batch_prefill)\w{0,30}'
  - 'KeyError: \W?gfx\w+'
  - '(?:Unsupported|not support(?:ed)?) (?:GPU |device )?(?:arch\w{0,10}|gfx\w{0,6})'
  - 'One of GPU archs of .{1,80} is invalid or not supported'
context:
  - '\baiter\b'
confidence: possible
cause: AITER's kernels are written for MI300 and later, and it was enabled on another GPU.
fixes:
  - summary: Turn AITER off, and use the Triton kernels.
    kind: env
    safety: tradeoff
    command: export VLLM_ROCM_USE_AITER=0
    engines:
      - vllm
    env:
      VLLM_ROCM_USE_AITER: '0'
  - summary: Turn AITER off, and pass --attention-backend triton.
    kind: env
    safety: tradeoff
    command: export SGLANG_USE_AITER=0
    engines:
      - sglang
    when: engine == "sglang"
    env:
      SGLANG_USE_AITER: '0'
  - summary: Upgrade to a ROCm image whose AITER supports this GPU.
    kind: package
    safety: manual
sources:
  - https://github.com/lumi-ai-factory/laifs-container-recipes/issues/8
  - https://github.com/ROCm/aiter/issues/5229
example: |2
    File "/usr/lib/python3/dist-packages/aiter/jit/core.py", line 900, in wrapper
  RuntimeError: invalid argument for fmha_v3_varlen_fwd
