title: CUDA forward compatibility on a GPU that lacks it
family: device
affected: any
signatures:
  - 'forward compatibility was attempted on non supported HW'
  - 'CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE'
cause: The image's CUDA is newer than the host's driver, so it fell back on cuda-compat, which GeForce
  cards do not support (error 804).
fixes:
  - summary: Upgrade the host's NVIDIA driver to one that supports the image's CUDA version, and reboot.
    kind: hardware
    safety: manual
  - summary: Use an older image that matches the driver, or remove the cuda-compat libraries
      (/usr/local/cuda/compat) from this one.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/5283
  - https://github.com/gpustack/gpustack/issues/1254
example: |
  RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 804: forward compatibility was attempted on non supported HW
