title: TGI's generic fallback cannot shard the model
family: architecture
engines: [tgi]
affected: any
signatures:
  - sharded is not supported for (?:AutoModel|this model)
cause: TGI has no native class for this model and fell back to AutoModel, which it cannot shard.
fixes:
  - summary: Run it unsharded.
    kind: args
    safety: tradeoff
    command: --num-shard 1 --sharded false
    args:
      --num-shard: '1'
      --sharded: 'false'
    gives_up: gpus
  - summary: Upgrade TGI to the latest image, which may implement the model.
    kind: package
    safety: risky
sources:
  - https://github.com/huggingface/text-generation-inference/blob/db931fcf42da018a3657580c64bf2720f167f9ab/server/text_generation_server/models/__init__.py
example: |
  NotImplementedError: sharded is not supported for AutoModel
