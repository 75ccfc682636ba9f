title: Speculative decoding does not run across pipeline stages
family: parallelism
affected: any
signatures:
  - 'Pipeline parallelism is not supported for this model'
  - 'Speculative decoding is (?:currently )?(?:not supported|incompatible) with pipeline'
  - 'Pipeline parallelism is not compatible with.{0,60}speculative'
context:
  - '--speculative-|draft_model_config|speculative_config\W{1,4}\{|SpeculativeConfig|speculative decoding'
cause: >-
  The draft or MTP model inherits the pipeline size and has no pipeline implementation, even where the
  main model has one.
fixes:
  - summary: Remove the speculative decoding (MTP) options and keep the pipeline; decoding is slower.
    kind: args
    safety: tradeoff
    args:
      --speculative-config: false
  - summary: Drop pipeline parallelism and use tensor parallelism alone.
    kind: args
    safety: tradeoff
    command: '{{ flag("pp") }} 1'
    args:
      '{{ flag("pp") }}': '1'
    gives_up: gpus
  - summary: Upgrade {{ engine_name }}, in case a later release supports both.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/52069
  - https://github.com/vllm-project/vllm/issues/14117
example: |
  vllm serve acme/moe --pipeline-parallel-size 2 --speculative-config '{"method": "mtp"}'
  NotImplementedError: Pipeline parallelism is not supported for this model.
