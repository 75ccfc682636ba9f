title: NVML refuses a query on MIG, vGPU, WSL or unified memory
family: device
affected: any
signatures:
  - 'NVMLError_(?:NoPermission|NotSupported|FunctionNotFound)'
  - 'could not convert string to float: \W{0,2}\[(?:N/A|Insufficient Permissions)\]'
cause: The engine asks NVML about the whole GPU, which a MIG slice, a vGPU, WSL or a board with unified
  memory does not answer.
fixes:
  - summary: Upgrade {{ engine_name }}; newer releases ask CUDA when NVML has no
      answer.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Use a whole GPU instead of a MIG slice or vGPU, and a current driver.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/pull/50463
example: |
  pynvml.NVMLError_NoPermission: Insufficient Permissions
