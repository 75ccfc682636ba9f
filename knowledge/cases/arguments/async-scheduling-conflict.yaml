title: Asynchronous scheduling conflicts with another feature
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'Async scheduling (?:is not (?:supported|compatible)|(?:is )?only support)'
  - 'not supported with async scheduling'
  - 'does not support async scheduling'
cause: >-
  This release cannot overlap scheduling with the chosen executor, pipeline or speculation method.
fixes:
  - summary: Remove --async-scheduling, at a small cost in throughput.
    kind: args
    safety: tradeoff
    args:
      --async-scheduling: false
  - summary: Upgrade vLLM.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/engine/arg_utils.py
example: |
  ValueError: Async scheduling is not supported with pipeline-parallel-size > 1.
