title: The driver was updated without a reboot
family: device
affected: any
signatures:
  - 'Driver/library version mismatch'
  - 'NVMLError_LibRmVersionMismatch|RM has detected an NVML/RM version mismatch'
cause: The NVIDIA libraries on disk have another version than the kernel module that is loaded.
fixes:
  - summary: Reboot the host, or reload the NVIDIA kernel modules. If the error stays, reinstall the
      driver so that one version remains.
    kind: hardware
    safety: manual
sources:
  - https://github.com/NVIDIA/nvidia-container-toolkit/issues/394
example: |
  pynvml.NVMLError_LibRmVersionMismatch: RM has detected an NVML/RM version mismatch.
