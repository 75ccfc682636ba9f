title: The build holds no kernel for this GPU
family: device
affected: any
signatures:
  - 'no kernel image is available'
  - 'cudaErrorNoKernelImageForDevice|CUDA_ERROR_NO_BINARY_FOR_GPU'
  - 'CUDA error: invalid device function'
  - 'has no device code compatible with CUDA arch'
  - 'CUBLAS_STATUS_ARCH_MISMATCH|requires an architectural feature absent from the device'
unless:
  - 'HIP error|ROCm error'
cause: "The engine, torch or a kernel library was compiled for other compute capabilities than this GPU's:
  the GPU is either older or newer than the build."
fixes:
  - summary: 'Install a build that covers the GPU. For a new GPU, upgrade {{ engine_name }} to a CUDA 12.8 or later build (cu128, cu130); otherwise build from source with its compute capability
      in TORCH_CUDA_ARCH_LIST (llama.cpp: CMAKE_CUDA_ARCHITECTURES).'
    kind: package
    safety: manual
  - summary: For an old GPU, go back to an older release that still supported it, or move to a newer GPU
      (Ampere, compute capability 8.0, or later).
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/4604
  - https://github.com/vllm-project/vllm/issues/18835
  - https://github.com/sgl-project/sglang/issues/24302
example: |
  RuntimeError: CUDA error: no kernel image is available for execution on the device
