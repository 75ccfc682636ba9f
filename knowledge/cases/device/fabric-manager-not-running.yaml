title: An NVSwitch machine without Fabric Manager
family: device
affected: any
signatures:
  - 'system not yet initialized'
  - 'CUDA_ERROR_SYSTEM_NOT_READY|cudaErrorSystemNotReady'
cause: On machines with NVSwitch, CUDA refuses to start (error 802) until NVIDIA Fabric Manager runs in
  exactly the driver's version.
fixes:
  - summary: Install nvidia-fabricmanager in the driver's version on the host, and start it.
    kind: hardware
    safety: manual
    command: sudo systemctl enable --now nvidia-fabricmanager
sources:
  - https://github.com/gpustack/gpustack/issues/1254
example: |
  RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized
