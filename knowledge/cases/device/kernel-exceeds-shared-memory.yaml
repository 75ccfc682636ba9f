title: A kernel needs more on-chip shared memory than the GPU has
family: device
affected: any
signatures:
  - 'out of resource: shared memory, Required: (?P<needed>\d+), Hardware limit: (?P<limit>\d+)'
  - 'Failed to set the allowed dynamic shared memory size'
  - 'uses too much shared data'
cause: 'A kernel was tuned for a GPU with more shared memory per block{% if needed %}: it needs {{ needed
  }} bytes, and this one has {{ limit }}{% endif %}. Free GPU memory does not help.'
fixes:
  - summary: Upgrade {{ engine_name }}, where more kernels pick their tiles by GPU,
      or lower the kernel's block size and num_stages in its tuning file.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Use another attention back end (--attention-backend) and a 16-bit dtype, or a newer GPU.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/36802
  - https://github.com/vllm-project/vllm/issues/12498
example: |
  triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 98304, Hardware limit: 65536.
