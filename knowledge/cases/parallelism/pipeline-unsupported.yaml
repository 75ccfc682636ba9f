title: The model has no pipeline-parallel implementation
family: parallelism
affected: any
signatures:
  - 'Pipeline parallelism is (?:not supported for this model|only supported for the following)'
  - 'Pipeline Parallel(?:ism)? is not (?:compatible with this model|supported)'
  - 'does not support pipeline parallel(?! yet)'
cause: This release cannot cut this architecture into pipeline stages.
fixes:
  - summary: Drop pipeline parallelism and use tensor parallelism ({{ flag("tp") }}) across the GPUs.
    kind: args
    safety: tradeoff
    command: '{{ flag("pp") }} 1'
    args:
      '{{ flag("pp") }}': '1'
    gives_up: gpus
  - summary: Upgrade {{ engine_name }}; models gain pipeline support release by release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  NotImplementedError: Pipeline parallelism is not supported for this model. Supported models implement the `SupportsPP` interface.
