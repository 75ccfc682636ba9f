title: The system's glibc is older than the binary needs
family: dependency
affected: any
signatures:
  - '(?P<needed>GLIBC_2\.\d+)\W{0,2} not found'
cause: A prebuilt binary needs {{ needed }}, which this Linux release does not have.
fixes:
  - summary: Run in the official Docker image, or upgrade to an OS with a newer glibc (Ubuntu 22.04 or later).
    kind: other
    safety: manual
  - summary: Build the package from source on this machine, or downgrade to a release built for older glibc
      (for flash-attn, 2.7.4.post1).
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/41103
example: |
  ImportError: /lib64/libc.so.6: version `GLIBC_2.34' not found (required by /srv/env/vllm/_C.abi3.so)
