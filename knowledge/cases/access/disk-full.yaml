title: The disk is full
family: access
affected: any
signatures:
  - 'No space left on device'
  - 'Disk quota exceeded'
  - 'not enough space on the disk'
unless:
  - '/dev/shm|</torch_|/psm_'
cause: A download or a compile cache ran out of disk space or quota.
fixes:
  - summary: 'Free disk space, or move the files to a larger volume with HF_HOME or --download-dir (Ollama:
      OLLAMA_MODELS), and TMPDIR and VLLM_CACHE_ROOT for caches.'
    kind: env
    safety: manual
    command: df -h ~/.cache /tmp /dev/shm
  - summary: If it is /dev/shm that is full, raise the container's --shm-size.
    kind: other
    safety: manual
example: |
  OSError: [Errno 28] No space left on device
