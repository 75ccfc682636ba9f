title: The manual layer partition does not match the model
family: parallelism
affected: any
signatures:
  - 'len\(partitions\)=\d+ does not match pp_size'
  - 'sum\(partitions\)=\d+ does not match num_hidden_layers'
  - 'Invalid partition string'
  - 'number of hidden layers \(\d+\) must be divisible by pipeline parallel size'
cause: >-
  The layers per pipeline stage must be given for every stage and add up to the model's layer count.
fixes:
  - summary: >-
      Correct or unset VLLM_PP_LAYER_PARTITION (SGLANG_PP_LAYER_PARTITION), or choose a pipeline parallel
      size that divides the layers.
    kind: env
    safety: tradeoff
    command: unset VLLM_PP_LAYER_PARTITION; unset SGLANG_PP_LAYER_PARTITION
    env:
      VLLM_PP_LAYER_PARTITION:
      SGLANG_PP_LAYER_PARTITION:
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/distributed/utils.py
example: |
  ValueError: sum(partitions)=60 does not match num_hidden_layers=61.
