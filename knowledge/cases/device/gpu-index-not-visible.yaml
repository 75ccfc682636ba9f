title: A rank asks for a GPU that the process cannot see
family: device
affected: any
signatures:
  - '(?:CUDA|HIP) error: invalid device ordinal'
  - 'device >= 0 && device < num_gpus INTERNAL ASSERT FAILED'
  - 'NVMLError_InvalidArgument'
  - 'device \d+ is not visible \(CUDA_VISIBLE_DEVICES'
  - '(?:visible device ordinal \d+ is out of range|for logical device \d+ is not visible)'
  - 'AssertionError: Invalid device id'
confidence: possible
cause: A GPU index is beyond the devices that are visible. Either more ranks were started than there are
  GPUs, or CUDA_VISIBLE_DEVICES is wrong or was changed after torch started.
fixes:
  - summary: Set CUDA_VISIBLE_DEVICES before the process (and Ray) starts, to GPUs that exist; a
      container counts its own from 0. Unset a stray LOCAL_RANK or ROCR_VISIBLE_DEVICES.
    kind: env
    safety: manual
  - summary: Lower {{ flag("tp") }}, so that the ranks on each node do not outnumber its GPUs.
    kind: args
    safety: manual
    operator: {name: lay_out_again}
sources:
  - https://github.com/vllm-project/vllm/issues/1016
  - https://github.com/vllm-project/vllm/issues/3722
  - https://github.com/ray-project/ray/issues/58449
example: |
  RuntimeError: CUDA error: invalid device ordinal
