title: Ranks trip over each other in a shared compile cache
family: access
affected: any
signatures:
  - 'Stale file handle'
  - '(?:No such file or directory|Device or resource busy|Directory not empty|File exists)\W{1,4}[^\s''"]{0,200}(?:\.triton/cache|torchinductor_|torch_compile_cache|triton_cache)'
confidence: possible
cause: Several processes write the same cache, usually on NFS, and one removed or replaced a file that
  another was reading.
fixes:
  - summary: 'Put the caches on a local disk, separately for each job: TRITON_CACHE_DIR, TORCHINDUCTOR_CACHE_DIR
      and VLLM_CACHE_ROOT.'
    kind: env
    safety: manual
  - summary: Delete the damaged cache (~/.triton/cache, ~/.cache/vllm/torch_compile_cache), and upgrade
      the engine and Triton.
    kind: other
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/472
  - https://github.com/triton-lang/triton/issues/2688
  - https://github.com/sgl-project/sglang/issues/31347
example: |
  OSError: [Errno 116] Stale file handle
