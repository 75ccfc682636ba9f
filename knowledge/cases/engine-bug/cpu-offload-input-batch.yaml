title: CPU offloading clashes with a hybrid cache
family: engine-bug
engines:
  - vllm
affected: any
signatures:
  - 'Cannot re-initialize the input batch when CPU weight offloading is enabled'
cause: >-
  Models with several cache block sizes make vLLM rebuild its input batch, which these releases cannot do
  while weights are offloaded.
fixes:
  - summary: Upgrade vLLM.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Remove --cpu-offload-gb, and fit the model with more GPUs or a quantized checkpoint.
    kind: args
    safety: tradeoff
    operator: {name: drop_option, arguments: {flag: --cpu-offload-gb}}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/v1/worker/gpu_model_runner.py
example: |
  AssertionError: Cannot re-initialize the input batch when CPU weight offloading is enabled.
