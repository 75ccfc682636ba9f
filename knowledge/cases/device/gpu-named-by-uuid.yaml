title: CUDA_VISIBLE_DEVICES holds a UUID where the engine expects a number
family: device
affected: any
signatures:
  - 'invalid literal for int\(\) with base 10: \W{0,2}(?:MIG|GPU)-'
  - 'Non-integer device ID \W{0,2}(?:MIG|GPU)-'
cause: CUDA_VISIBLE_DEVICES names a GPU or MIG slice by UUID, and this release reads it as an integer
  index.
fixes:
  - summary: Name the device by its index. For a MIG slice, give a container only that slice, where it
      is device 0.
    kind: env
    safety: manual
    command: export CUDA_VISIBLE_DEVICES=0
  - summary: Upgrade {{ engine_name }} to a release that accepts UUIDs.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/41848
  - https://github.com/vllm-project/vllm/issues/6551
example: |
  ValueError: invalid literal for int() with base 10: 'MIG-0a1b2c3d-0000-5000-8000-0123456789ab'
