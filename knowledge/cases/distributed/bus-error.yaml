title: A process dies of a bus error
family: distributed
affected: any
signatures:
  - 'Bus error'
  - '\bSIGBUS\b'
  - 'exit(?:ed with)? ?(?:code|status)\W{1,3}(?:135|-7)\b'
  - 'signaled to shutdown with signal 7\b'
confidence: possible
cause: A mapped page could not be backed. Mostly /dev/shm ran full; a weight file on a failing network
  mount does the same.
fixes:
  - summary: Give the container more shared memory with --shm-size or --ipc=host; on Kubernetes, mount
      an emptyDir with medium Memory at /dev/shm.
    kind: other
    safety: manual
    operator: {name: give_shared_memory, arguments: {gib: 16}}
    command: docker run --shm-size=16g ...
  - summary: If it happens while weights are read, copy the model to a local disk and check the files'
      sizes.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/pull/17368
example: |
  Fatal Python error: Bus error
