title: The process may open no more files
family: distributed
affected: any
signatures:
  - 'Too many open files'
cause: The sockets and files of the ranks exceed the limit on file descriptors.
fixes:
  - summary: Raise the limit before the start (docker run --ulimit nofile=65535).
    kind: other
    safety: manual
    command: ulimit -n 65535
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/runtime_and_mpi_issues.rst
example: |
  OSError: [Errno 24] Too many open files
