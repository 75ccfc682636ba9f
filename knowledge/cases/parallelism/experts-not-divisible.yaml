title: The experts cannot be shared out evenly
family: parallelism
affected: any
signatures:
  - 'experts\W{1,3}\d+\W? (?:must be|is not) divisible by \w{0,6}ep_size'
  - 'assert (?:self\.|config\.)?\w{0,16}experts % (?:self\.)?\w{0,8}(?:ep_size|tp_size|world_size|num_ranks) == 0'
  - 'only supports even distribution of experts'
  - 'num_experts % num_ranks == 0'
cause: >-
  Expert parallelism gives each rank the same number of experts, and the count, with any redundant ones,
  does not divide by the ranks.
fixes:
  - summary: >-
      Choose an expert parallel size (--ep-size, or tensor times data parallel size in vLLM) that divides
      the number of experts.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
    gives_up: gpus
  - summary: >-
      With load balancing, add redundant experts (num_redundant_experts) until the total divides.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/vllm-project/vllm/issues/52435
example: |
  AssertionError: n_physical_experts=128 must be divisible by ep_size=6. Adjust num_redundant_experts.
