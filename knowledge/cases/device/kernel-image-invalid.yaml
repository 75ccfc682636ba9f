title: The driver rejects a compiled kernel
family: device
affected: any
signatures:
  - 'device kernel image is invalid'
  - 'CUDA_ERROR_INVALID_IMAGE|cudaErrorInvalidKernelImage'
cause: The kernel was compiled by a CUDA toolkit that the driver is too old to load, often the ptxas
  bundled with Triton.
fixes:
  - summary: Upgrade or reinstall the NVIDIA driver, or use a build of the engine that matches its CUDA
      version (cu118 for a CUDA 11 driver).
    kind: hardware
    safety: manual
  - summary: Point Triton at the ptxas of a toolkit that the driver supports, and clear ~/.triton/cache.
    kind: env
    safety: manual
    command: export TRITON_PTXAS_PATH=/usr/local/cuda/bin/ptxas
    engines:
      - vllm
      - sglang
      - tgi
sources:
  - https://github.com/ollama/ollama/issues/6997
example: |
  RuntimeError: Triton Error [CUDA]: device kernel image is invalid
