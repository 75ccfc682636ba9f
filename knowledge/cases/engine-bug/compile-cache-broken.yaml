title: A cached compilation result is damaged or stale
family: engine-bug
affected: any
signatures:
  - 'corrupted compilation artifact'
  - '(?:torch/_inductor|triton/(?:compiler|runtime)|vllm/compilation)/[\w/]{1,60}\.py.{0,900}?(?:JSONDecodeError|UnpicklingError|EOFError: Ran out of input)'
  - 'Expected tensors only, but got'
  - '@jit functions should be defined in a Python file'
  - 'Bytes object is corrupted, checksum does not match'
cause: >-
  The engine reuses compiled kernels from disk, and an entry is half written, from another configuration,
  or being changed by another process that shares the folder.
fixes:
  - summary: >-
      Delete the compile caches (~/.cache/vllm/torch_compile_cache, ~/.triton/cache and torchinductor_USER
      in the temporary folder), and give each instance a local VLLM_CACHE_ROOT and TRITON_CACHE_DIR.
    kind: other
    safety: manual
  - summary: Compile afresh at every start, and upgrade vLLM when you can.
    kind: env
    safety: tradeoff
    command: export VLLM_DISABLE_COMPILE_CACHE=1
    engines:
      - vllm
    env:
      VLLM_DISABLE_COMPILE_CACHE: '1'
sources:
  - https://github.com/vllm-project/vllm/issues/21858
  - https://github.com/ray-project/ray/pull/55209
  - https://github.com/pytorch/pytorch/issues/173679
example: |
  RuntimeError: vLLM failed to compile the model. The most likely reason for this is that a previous compilation failed, leading to a corrupted compilation artifact.
