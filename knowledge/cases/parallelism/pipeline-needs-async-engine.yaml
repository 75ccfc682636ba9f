title: Pipeline parallelism is not available in the offline engine
family: parallelism
engines:
  - vllm
affected: any
signatures:
  - 'Pipeline parallelism is only supported through AsyncLLMEngine'
cause: >-
  In this release only the server and AsyncLLMEngine can run pipeline stages; the LLM class cannot.
fixes:
  - summary: Use tensor_parallel_size instead of pipeline_parallel_size, or run vllm serve.
    kind: args
    safety: tradeoff
  - summary: Upgrade vLLM to 0.9 or later, whose LLM class supports it.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/engine/llm_engine.py
example: |
  NotImplementedError: Pipeline parallelism is only supported through AsyncLLMEngine as performance will be severely degraded otherwise.
