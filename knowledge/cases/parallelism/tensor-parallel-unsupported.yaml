title: The model has no tensor-parallel implementation
family: parallelism
affected: any
signatures:
  - '(?:does not|doesn\W?t) support tensor parallel(?! yet)'
  - 'tensor parallel(?:ism)? is (?:currently )?not (?:yet )?supported'
  - 'sharded is not supported for (?!AutoModel|this model)'
  - 'Sharding is currently not supported'
cause: This model, or this quantization of it, can only run whole on one GPU in this release.
fixes:
  - summary: Run on a single GPU{{ " (--sharded false)" if engine == "tgi" }}.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} 1'
    args:
      '{{ flag("tp") }}': '1'
    gives_up: gpus
  - summary: Upgrade {{ engine_name }}, which may have a sharded implementation.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/models/transformers/base.py
  - https://github.com/huggingface/text-generation-inference/blob/v3.3.7/launcher/src/main.rs
example: |
  NotImplementedError: Tensor parallelism is not supported for this model.
