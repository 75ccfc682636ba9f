title: ROCm sees no GPU
family: device
affected: any
signatures:
  - 'No HIP GPUs are available'
  - 'no ROCm-capable device is detected|hipErrorNoDevice'
  - 'Could not initialize Tensile host: No devices found'
  - '(?:Unable to open|permission denied.{0,30}) /dev/kfd|/dev/kfd\W{1,3}(?:permission denied|no such file)'
  - 'AMDSMI_STATUS_DRIVER_NOT_LOADED|amdsmi driver can.t be loaded|amdsmi did not return valid GCN arch'
cause: 'ROCm cannot open a GPU: the process lacks /dev/kfd and /dev/dri or the groups that own them, or the
  amdgpu driver does not fit this ROCm.'
fixes:
  - summary: Pass the devices to the container, and add the user to the render and video groups.
    kind: hardware
    safety: manual
    command: docker run --device /dev/kfd --device /dev/dri --group-add video --group-add render ...
  - summary: Check rocminfo, correct or unset HIP_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES, and upgrade
      to a driver and ROCm build that support the GPU.
    kind: env
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/34573
  - https://github.com/ollama/ollama/issues/6423
example: |
  RuntimeError: No HIP GPUs are available
