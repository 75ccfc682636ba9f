title: CUDA cannot list its devices
family: device
affected: any
signatures:
  - 'Unexpected error from cudaGetDeviceCount'
  - 'failed to initialize (?:CUDA|ROCm|NVML)'
  - 'NVMLError'
  - 'Error: CUDA is not available'
confidence: possible
generic: true
cause: The very first call into the GPU driver failed, so the fault lies with the driver or the
  container, not with the model.
fixes:
  - summary: Check nvidia-smi on the host and in the container (--gpus all). Reboot, and update the
      NVIDIA driver if it is older than the build's CUDA.
    kind: hardware
    safety: manual
example: |
  RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 304: OS call failed or operation not supported on this OS
