title: Start-up stops right after Ray starts
family: distributed
affected: any
signatures:
  - '(?:Started a local Ray instance|Connected to Ray cluster)'
unless:
  - 'Traceback \(most recent|\b\w+Error: |startup complete|fired up and ready'
  - 'is using nccl|Loading (?:model weights|safetensors)|Starting to load|GPU blocks|placement group|Failed
    to|Error'
confidence: possible
cause: The log ends after Ray's start. Either Ray is stuck on more cores than the job may use, or the
  workers hang in their first NCCL exchange, which old releases do not log.
fixes:
  - summary: Turn off peer-to-peer transfers, which costs bandwidth.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1
    env:
      NCCL_P2P_DISABLE: '1'
  - summary: On one machine, do without Ray; otherwise run ray stop and start it with a small
      --num-cpus.
    kind: args
    safety: safe
    command: --distributed-executor-backend mp
    engines:
      - vllm
    args:
      --distributed-executor-backend: mp
sources:
  - https://github.com/vllm-project/vllm/issues/4277
  - https://github.com/vllm-project/vllm/issues/6295
example: |
  2024-02-01 10:00:00,001 INFO worker.py:1724 -- Started a local Ray instance.
