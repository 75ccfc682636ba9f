title: The process may start no more threads
family: distributed
affected: any
signatures:
  - 'pthread_create failed'
  - 'can.t start new thread'
  - 'Thread creation failed: Resource temporarily unavailable'
  - 'ThreadPoolBuildError|thread: Resource temporarily unavailable'
cause: Each rank starts threads for every core, and together they exceed the limit on processes (ulimit
  -u, or the container's pids limit).
fixes:
  - summary: Raise ulimit -u, or the container's --pids-limit. An old Docker whose seccomp profile
      blocks clone3 needs upgrading.
    kind: other
    safety: manual
  - summary: Start fewer threads; with Ray, lower num_cpus or use --distributed-executor-backend mp.
    kind: env
    safety: tradeoff
    command: export OMP_NUM_THREADS=4 OPENBLAS_NUM_THREADS=4 RAYON_NUM_THREADS=4
    env:
      OMP_NUM_THREADS: '4'
      OPENBLAS_NUM_THREADS: '4'
      RAYON_NUM_THREADS: '4'
sources:
  - https://github.com/vllm-project/vllm/issues/6295
  - https://github.com/vllm-project/vllm/issues/13354
example: |
  RuntimeError: can't start new thread
