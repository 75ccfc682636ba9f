title: The GPU accepts no further process
family: device
affected: any
signatures:
  - 'CUDA-capable devices?(?:\(s\))? (?:is/are|are|is) busy or unavailable'
  - 'cudaErrorDevicesUnavailable|CUDA_ERROR_DEVICE_UNAVAILABLE'
cause: The GPU is in exclusive-process mode and already has an owner, or it is a vGPU without a licence,
  or it needs a reset.
fixes:
  - summary: Stop the other process that nvidia-smi lists, or set the compute mode to DEFAULT.
    kind: hardware
    safety: manual
    command: sudo nvidia-smi -c DEFAULT
  - summary: Choose a free GPU with CUDA_VISIBLE_DEVICES. If none is in use, check the vGPU licence, or
      reset the GPU or reboot.
    kind: env
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/11841
  - https://github.com/hiyouga/LlamaFactory/issues/10240
example: |
  torch.AcceleratorError: CUDA error: CUDA-capable device(s) is/are busy or unavailable
