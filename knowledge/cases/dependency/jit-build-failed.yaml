title: A kernel failed to compile at start-up
family: dependency
affected: any
signatures:
  - 'Ninja build failed'
  - 'ninja: build stopped'
  - 'Error building extension'
  - 'Command \W{1,4}ninja.{0,400}?returned non-zero'
generic: true
cause: A just-in-time kernel build failed, usually because the CUDA toolkit or gcc does not match torch, or
  the cache is stale.
fixes:
  - summary: Point CUDA_HOME at a CUDA toolkit that matches torch (upgrade to 12.8 or later, with gcc 9 or
      later), and clear the FlashInfer cache.
    kind: env
    safety: manual
    command: rm -rf ~/.cache/flashinfer
  - summary: Avoid FlashInfer, at some cost in speed.
    kind: args
    safety: tradeoff
    command: --attention-backend triton --sampling-backend pytorch
    engines:
      - sglang
    args:
      --attention-backend: triton
      --sampling-backend: pytorch
  - summary: Avoid FlashInfer's sampler, at some cost in speed, or install the prebuilt flashinfer-jit-cache.
    kind: env
    safety: tradeoff
    command: export VLLM_USE_FLASHINFER_SAMPLER=0
    engines:
      - vllm
    env:
      VLLM_USE_FLASHINFER_SAMPLER: '0'
sources:
  - https://github.com/flashinfer-ai/flashinfer/blob/v0.7.2.post1/flashinfer/jit/cpp_ext.py
  - https://github.com/flashinfer-ai/flashinfer/issues/2252
example: |
  RuntimeError: Ninja build failed. Ninja output:
