title: The file system has no locks
family: access
affected: any
signatures:
  - 'No locks available'
  - 'FileSystem does not appear to support flock'
  - 'filelock\S{0,20}Timeout: The file lock'
cause: The cache lies on a network file system without working locks, or another process holds the lock.
fixes:
  - summary: Move the cache to a local disk (HF_HOME, HF_MODULES_CACHE, --download-dir), or mount with
      locking; remove a stale .lock file once no download is running.
    kind: env
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/pull/11960
example: |
  OSError: [Errno 37] No locks available
