title: The API server gives up on a slow engine
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'Timed out waiting for engines? (?:to send initial message|core processes to start)'
cause: The engine processes took longer to load and compile than the API server waits, 600 s by default.
fixes:
  - summary: Wait longer.
    kind: env
    safety: safe
    command: export VLLM_ENGINE_READY_TIMEOUT_S=3600
    env:
      VLLM_ENGINE_READY_TIMEOUT_S: '3600'
  - summary: Load from a faster disk. With data parallelism, check that every node has started and can
      reach --data-parallel-address.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm-ascend/issues/7098
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/engine/core_client.py
example: |
  TimeoutError: Timed out waiting for engine core processes to start. This is often caused by slow weight loading for large models.
