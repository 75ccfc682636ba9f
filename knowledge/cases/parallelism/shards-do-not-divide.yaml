title: TGI cannot split the model into this many shards
family: parallelism
engines:
  - tgi
affected: any
signatures:
  - 'must be divisible by \W?num_shards\W{1,3}got \W?\w+\W{1,3}(?P<heads>\d+) and \W?num_shards\W{1,3}(?P<tp>\d+)'
  - 'cho+sen size (?P<heads>\d+) is not compatible with sharding on (?P<tp>\d+) shards'
cause: >-
  Each shard takes an equal part, and {{ heads }} does not divide by {{ tp }}. TGI makes one shard per
  visible GPU unless told otherwise.
fixes:
  - summary: >-
      Set --num-shard to a number that divides {{ heads }}, such as {{ common_divisors(heads, 64) |
      select("lt", tp) | max }}.
    kind: args
    safety: tradeoff
    command: --num-shard {{ common_divisors(heads, 64) | select("lt", tp) | max }}
    args:
      --num-shard: '{{ common_divisors(heads, 64) | select("lt", tp) | max }}'
    gives_up: gpus
  - summary: Run on a single GPU.
    kind: args
    safety: tradeoff
    command: --sharded false
    gives_up: gpus
sources:
  - https://github.com/huggingface/text-generation-inference/blob/v3.3.7/server/text_generation_server/models/custom_modeling/t5_modeling.py
example: |
  ValueError: `num_heads` must be divisible by `num_shards` (got `num_heads`: 40 and `num_shards`: 3
