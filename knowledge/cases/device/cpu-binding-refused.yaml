title: The CPU back end cannot bind to cores or NUMA nodes
family: device
engines:
  - vllm
  - sglang
affected: any
signatures:
  - '(?:numa_migrate_pages|numa_set_membind|sched_setaffinity) failed'
  - '(?:set_mempolicy|setting membind): Operation not permitted'
  - '(?:Not enough|No enough) allowed NUMA nodes'
  - 'libnuma: Warning: cpu argument \S+ is out of range'
  - 'sched_setaffinity\(.{0,80}?OSError'
unless:
  - 'startup complete|fired up and ready'
confidence: possible
cause: The engine pins its threads and memory, and the container forbids that or lacks the cores that
  were named.
fixes:
  - summary: Name only available cores in VLLM_CPU_OMP_THREADS_BIND, or turn the binding off.
    kind: env
    safety: tradeoff
    env: {VLLM_CPU_OMP_THREADS_BIND: nobind}
    command: export VLLM_CPU_OMP_THREADS_BIND=nobind
  - summary: Let the container set NUMA policy.
    kind: other
    safety: manual
    command: docker run --cap-add SYS_NICE ...
sources:
  - https://github.com/vllm-project/vllm/issues/10556
  - https://github.com/vllm-project/vllm/issues/58033
  - https://github.com/vllm-project/vllm/pull/45438
example: |
  RuntimeError: numa_migrate_pages failed. errno: 1
