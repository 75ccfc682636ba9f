title: The offloaded KV cache does not fit /dev/shm
family: memory
engines: [vllm]
affected: any
signatures:
  - '\[Errno 14\] Bad address'
context:
  - 'shared_offload_region|SharedOffloadRegion'
cause: >-
  The KV cache on the CPU is a file in /dev/shm, which has no room for it. An engine that crashed leaves
  its file there, and the file outlives a restart of the container.
fixes:
  - summary: With no engine running, delete the stale files /dev/shm/vllm_offload_*.mmap, or create the pod anew.
    kind: other
    safety: manual
  - summary: Make /dev/shm larger than the offloaded cache (--shm-size), or offload less.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/54002
example: |2
    File "vllm/v1/kv_offload/cpu/shared_offload_region.py", line 90, in __init__
  OSError: [Errno 14] Bad address
