title: A library writes into its own installation
family: access
affected: any
signatures:
  - '(?:Permission denied|Read-only file system)\W{1,4}(?P<path>[^\s''"]{0,120}(?:site|dist)-packages/[^\s''"]{1,200})'
cause: A library generates kernels under {{ path }}, which this user may not write.
fixes:
  - summary: Send the files to a writable folder (FLASHINFER_CUBIN_DIR, FLASHINFER_WORKSPACE_BASE,
      AITER_JIT_DIR), or chown or chmod that folder in the image.
    kind: env
    safety: manual
  - summary: Upgrade {{ engine_name }} and the library.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/flashinfer-ai/flashinfer/issues/2834
  - https://github.com/vllm-project/vllm/issues/28440
example: |
  PermissionError: [Errno 13] Permission denied: '/usr/lib/python3/dist-packages/flashinfer_cubin/cubins/flashinfer'
