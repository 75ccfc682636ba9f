title: A Unix socket's path exceeds 107 characters
family: distributed
affected: any
signatures:
  - 'ipc path .{1,400}? is longer than \d+ characters'
  - 'AF_UNIX path (?:too long|length cannot exceed)'
cause: The processes talk through sockets in the temporary folder, whose path is too long for a Unix
  socket.
fixes:
  - summary: Keep sockets and temporary files in /tmp, which may have less room.
    kind: env
    safety: tradeoff
    command: export TMPDIR=/tmp VLLM_RPC_BASE_PATH=/tmp RAY_TMPDIR=/tmp
    env: {TMPDIR: /tmp, VLLM_RPC_BASE_PATH: /tmp, RAY_TMPDIR: /tmp}
sources:
  - https://github.com/LMCache/LMCache/issues/3529
example: |
  OSError: AF_UNIX path length cannot exceed 107 bytes: '/scratch/jobs/ray/sockets/plasma_store'
