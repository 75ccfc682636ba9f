title: The image's compatibility libcuda hides the host's driver
family: device
affected: any
signatures:
  - 'unsupported display driver ?/ ?cuda driver combination'
  - 'CUDA_ERROR_SYSTEM_DRIVER_MISMATCH|cudaErrorSystemDriverMismatch'
cause: The libcuda that was loaded does not belong to the running kernel driver (error 803). In a
  container it is usually the image's cuda-compat copy, which is older than the host's driver.
fixes:
  - summary: Put the host driver's libraries first on LD_LIBRARY_PATH, or remove /usr/local/cuda/compat
      and its entry in /etc/ld.so.conf.d.
    kind: env
    safety: manual
    command: export
      LD_LIBRARY_PATH=/usr/local/nvidia/lib64:/usr/local/nvidia/lib:/usr/lib/x86_64-linux-gnu
  - summary: Use a newer image, or the one for the driver's CUDA version (cu130 for driver 580). Outside
      a container, reboot after a driver update.
    kind: package
    safety: manual
sources:
  - https://github.com/gpustack/gpustack/issues/4678
  - https://github.com/vllm-project/vllm/issues/33447
example: |
  RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 803: system has unsupported display driver / cuda driver combination
