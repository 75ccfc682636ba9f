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
example: |
  OSError: [Errno 24] Too many open files
