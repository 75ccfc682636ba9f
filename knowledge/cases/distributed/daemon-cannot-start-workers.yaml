title: The engine is created inside a daemon process
family: distributed
affected: any
signatures:
  - 'daemonic processes are not allowed to have children'
cause: The engine starts processes of its own, which Python forbids inside a multiprocessing pool or a
  Celery worker.
fixes:
  - summary: Create it in a process with daemon=False (for Celery, --pool solo or threads), or run the
      server separately.
    kind: source
    safety: manual
  - summary: Or keep the engine in-process; with several GPUs, use --distributed-executor-backend ray.
    kind: env
    safety: tradeoff
    env: {VLLM_ENABLE_V1_MULTIPROCESSING: '0'}
    command: export VLLM_ENABLE_V1_MULTIPROCESSING=0
    engines:
      - vllm
sources:
  - https://github.com/vllm-project/vllm/issues/18308
example: |
  AssertionError: daemonic processes are not allowed to have children
