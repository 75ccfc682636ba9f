title: The API server gives up on a slow engine
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'Timed out waiting for engines? (?:to send initial message|core processes to start)'
cause: >-
  An engine process did not report to the API server in time. It may still be loading or compiling; with
  data parallelism across nodes, it may never have started, or be unable to reach the head node.
fixes:
  - summary: Start every node, with the same --data-parallel-address and --data-parallel-rpc-port, and
      check that each can reach that port.
    kind: other
    safety: manual
    when: option("--data-parallel-address", "--data-parallel-size-local") is not none
  - summary: Wait for an hour, with VLLM_ENGINE_READY_TIMEOUT_S=3600.
    kind: env
    safety: safe
    versions: '>=0.14'
    command: export VLLM_ENGINE_READY_TIMEOUT_S=3600
    env:
      VLLM_ENGINE_READY_TIMEOUT_S: '3600'
  - summary: Download the model beforehand, and load it from a local disk.
    kind: other
    safety: manual
  - summary: Upgrade vLLM to 0.14.0 or later. Before it, the limit is fixed at 600 s.
    kind: package
    safety: risky
    versions: '<0.14'
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm-ascend/issues/7098
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/engine/core_client.py
example: |
  TimeoutError: Timed out waiting for engine core processes to start. This is often caused by slow weight loading for large models.
