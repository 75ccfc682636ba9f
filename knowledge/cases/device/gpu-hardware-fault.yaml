title: The GPU reports a hardware fault
family: device
affected: any
signatures:
  - 'uncorrectable (?:ECC|NVLink) error'
  - 'GPU has fallen off the bus|NVMLError_GpuIsLost|GPU is lost'
  - 'Unable to determine the device handle for GPU'
  - 'GPU requires reset'
cause: The GPU or its link has failed; the model and the flags are not the cause.
fixes:
  - summary: Find the faulty GPU with nvidia-smi -q and the Xid lines in dmesg. Reset it or reboot, and
      have it replaced if the fault returns.
    kind: hardware
    safety: manual
  - summary: Until then, leave that GPU out of CUDA_VISIBLE_DEVICES.
    kind: env
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/5222
  - https://github.com/verl-project/verl/issues/407
example: |
  RuntimeError: CUDA error: uncorrectable ECC error encountered
