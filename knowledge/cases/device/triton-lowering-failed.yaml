title: Triton's compiler gives up on a kernel for this GPU
family: device
affected: any
signatures:
  - 'PassManager::run failed'
  - 'computeCapability not supported'
confidence: possible
cause: Triton could not lower a kernel for this GPU, which happens on GPUs older than Ampere and on ones
  newer than the installed Triton.
fixes:
  - summary: 'Match Triton to the GPU: upgrade {{ engine_name }} and torch for a new one,
      or downgrade to a release with triton 3.2 for Volta and Turing.'
    kind: package
    safety: manual
  - summary: Avoid the kernel with another attention back end and --no-enable-chunked-prefill, or use an
      Ampere or newer GPU.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/19215
  - https://github.com/unslothai/unsloth/issues/2482
  - https://github.com/triton-lang/triton/issues/6087
example: |
  RuntimeError: PassManager::run failed
