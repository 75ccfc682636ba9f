title: Expandable segments conflict with the engine's allocator
family: arguments
affected: any
signatures:
  - 'Expandable segments are not compatible with memory pool'
  - 'incompatible with PYTORCH_CUDA_ALLOC_CONF=expandable_segments'
  - 'TorchMemorySaver is disabled for the current process because expandable_segments'
cause: >-
  Sleep mode and KV transfer need memory at fixed addresses, which expandable_segments:True in
  PYTORCH_CUDA_ALLOC_CONF rules out.
fixes:
  - summary: Remove expandable_segments:True from PYTORCH_CUDA_ALLOC_CONF.
    kind: env
    safety: safe
    command: unset PYTORCH_CUDA_ALLOC_CONF; unset PYTORCH_ALLOC_CONF
    env:
      PYTORCH_CUDA_ALLOC_CONF:
      PYTORCH_ALLOC_CONF:
  - summary: >-
      Upgrade vLLM to a release from May 2026 or later, which switches it off around its pool, or turn
      sleep mode off.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/pull/14189
  - https://github.com/vllm-project/vllm/pull/40812
example: |
  AssertionError: Expandable segments are not compatible with memory pool.
