title: Compiled code lies on a file system that forbids running it
family: access
affected: any
signatures:
  - '(?:/tmp|\.cache|\.triton)\S{0,200}\.so: failed to map segment from shared object'
  - 'fork/exec /tmp/\S{1,200} permission denied'
cause: The engine compiles or unpacks code into a folder that is mounted noexec.
fixes:
  - summary: 'Point TMPDIR, TRITON_CACHE_DIR and TORCHINDUCTOR_CACHE_DIR (Ollama: OLLAMA_TMPDIR) at a folder
      that allows execution, or mount this one with exec.'
    kind: env
    safety: manual
example: |
  ImportError: /tmp/torchinductor_app/triton/0/cuda_utils.so: failed to map segment from shared object
