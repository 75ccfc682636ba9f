title: Expert parallelism was asked of a model without experts
family: parallelism
engines:
  - vllm
affected: any
signatures:
  - 'Number of experts in the model must be greater than 0'
cause: >-
  Expert parallelism is on, but the engine finds no experts in the config of this model or of its draft
  model.
fixes:
  - summary: Remove --enable-expert-parallel.
    kind: args
    safety: safe
    args:
      --enable-expert-parallel: false
  - summary: Upgrade vLLM if the model is a mixture of experts, as its config key may be new.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: Number of experts in the model must be greater than 0 when expert parallelism is enabled.
