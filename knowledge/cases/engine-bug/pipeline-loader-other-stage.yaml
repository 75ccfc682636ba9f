title: The loader looks for weights of another pipeline stage
family: engine-bug
affected: any
signatures:
  - 'KeyError\)?: \W(?P<tensor>[\w.]{0,60}(?:layers\.\d+|embed_tokens|lm_head|norm)\.(?:[\w.]{0,80}[._])?(?:weight|bias))[\x27"]'
  - '\WPPMissingLayer\W object has no attribute'
context:
  - '(?:pipeline[-_]parallel[-_]size|pp[-_]size|(?<!\w)-pp)\W{1,4}(?:[2-9]|1\d)\b|Worker_PP\d|\bPP[1-9]\b|PPMissingLayer'
cause: >-
  With pipeline parallelism each rank builds only its own layers, and this model's code touches {{ tensor
  or "a layer" }} of another stage instead of skipping it. The checkpoint is probably fine.
fixes:
  - summary: Upgrade {{ engine_name }} to a release that fixes pipeline loading for this model.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Run without pipeline parallelism, using tensor parallelism instead.
    kind: args
    safety: tradeoff
    command: '{{ flag("pp") }} 1'
    args:
      '{{ flag("pp") }}': '1'
    gives_up: gpus
sources:
  - https://github.com/vllm-project/vllm/issues/50961
  - https://github.com/sgl-project/sglang/pull/21217
example: |
  vllm serve acme/moe --pipeline-parallel-size 2
  KeyError: 'layers.17.block_sparse_moe.gate.weight'
