title: The ranks cannot be spread evenly over the nodes
family: parallelism
affected: any
signatures:
  - 'tp_size must be divisible by number of nodes'
  - 'world.size\W{1,3}\d+\W? must be divisible by nnodes'
  - 'must evenly divide the total world size'
cause: Every node runs the same number of ranks, and the total does not divide by --nnodes.
fixes:
  - summary: >-
      Set {{ flag("tp") }} (times the pipeline size) to the GPU count of all nodes together, a multiple of
      --nnodes.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/arg_groups/validation_hook.py
example: |
  AssertionError: tp_size must be divisible by number of nodes
