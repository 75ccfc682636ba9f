title: Running out of memory shows as an NVML assertion
family: memory
affected: any
signatures:
  - 'NVML_SUCCESS == (?:r|DriverAPI\S{0,60}) INTERNAL ASSERT FAILED'
context:
  - 'CUDACachingAllocator'
confidence: possible
cause: >-
  An allocation failed, and PyTorch's attempt to describe it failed too, because MIG slices and Jetson
  boards refuse the NVML query. The real error is almost always a lack of GPU memory.
fixes:
  - summary: >-
      Lower {{ flag("memory_fraction") }}, {{ flag("context") }} and {{ flag("max_seqs") }}, or use a
      larger MIG slice or a smaller model.
    kind: args
    safety: tradeoff
    command: '{{ flag("memory_fraction") }} 0.7'
    args:
      '{{ flag("memory_fraction") }}': '0.7'
  - summary: Turn off expandable segments, which also need NVML.
    kind: env
    safety: tradeoff
    command: export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:False
    env:
      PYTORCH_CUDA_ALLOC_CONF: expandable_segments:False
sources:
  - https://github.com/pytorch/pytorch/issues/185240
  - https://github.com/vllm-project/vllm/issues/9824
  - https://github.com/vllm-project/ci-infra/pull/355
example: |
  RuntimeError: NVML_SUCCESS == r INTERNAL ASSERT FAILED at "c10/cuda/CUDACachingAllocator.cpp":1100
