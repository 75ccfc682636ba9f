title: A cache folder cannot be written
family: access
affected: any
signatures:
  - '(?:Permission denied|Read-only file system)\W{1,4}(?P<path>[^\s''"]{0,200}/\.(?:cache|config|triton|local|nv|tilelang|deep_gemm|aiter)\b[^\s''"]{0,200})'
  - '(?:Permission denied|Read-only file system)\W{1,4}(?P<path>[^\s''"]{0,200}(?:huggingface|torchinductor|/nonexistent|models--)[^\s''"]{0,200})'
  - 'PermissionError at (?P<path>\S{1,300}) when downloading'
  - 'cannot cache function \S{1,80} no locator available'
  - 'No usable temporary directory found'
cause: The process may not write {% if path %}to {{ path }}{% else %}its caches{% endif %}. In a
  container that runs as another user than root, HOME often points at a folder that it does not own.
fixes:
  - summary: Point HOME at a writable folder or mounted volume, or move the caches with HF_HOME,
      XDG_CACHE_HOME, VLLM_CACHE_ROOT, TRITON_CACHE_DIR and FLASHINFER_WORKSPACE_BASE.
    kind: env
    safety: manual
    command: export HOME=/tmp
  - summary: Or give the folder to this user with chown (on Kubernetes, fsGroup), and mount it
      read-write.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/10185
  - https://github.com/dphnAI/sonar/issues/458
example: |
  PermissionError: [Errno 13] Permission denied: '/.cache'
