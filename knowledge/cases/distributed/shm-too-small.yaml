title: /dev/shm is too small
family: distributed
affected: any
signatures:
  - '(?:Error while creating shared memory segment|failed to extend) /dev/shm'
  - 'Insufficient space in /dev/shm'
  - 'No space left on device.{0,40}/dev/shm|/dev/shm\S{0,60} .{0,60}No space left on device'
  - 'posix_fallocate failed.{0,40}No space left'
  - 'unable to (?:write to file|allocate shared memory\S*|open shared memory object) .{0,20}</torch_'
  - 'insufficient shared memory \(shm\)'
cause: The ranks exchange data through /dev/shm, and it is full. Docker and Kubernetes give a container
  64 MB by default.
fixes:
  - summary: Give the container more shared memory with --shm-size or --ipc=host; on Kubernetes, mount
      an emptyDir with medium Memory at /dev/shm.
    kind: other
    safety: manual
    command: docker run --shm-size=16g ...
  - summary: Keep NCCL out of shared memory, which slows it down.
    kind: env
    safety: tradeoff
    command: export NCCL_SHM_DISABLE=1
    env:
      NCCL_SHM_DISABLE: '1'
sources:
  - https://github.com/vllm-project/vllm/issues/6689
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/docs/userguide/source/troubleshooting/runtime_and_mpi_issues.rst
example: |
  ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error.
  Last error:
  Error while creating shared memory segment /dev/shm/nccl-Ab12Cd (size 9637888)
