title: The data parallel size does not fit the tensor parallel size
family: parallelism
engines:
  - sglang
affected: any
signatures:
  - 'assert (?:self\.|server_args\.)?tp_size % (?:self\.|server_args\.)?\w{0,6}dp_size == 0'
  - 'Please set a dp-size > 1'
  - 'multi-node data parallel is not supported'
  - 'tp_size\W{0,3}\d*\W{0,2} must be divisible by \W?(?:moe_ep_size|attn_dp_size|dp_size|ep_size)'
  - 'expert parallel size must be 1 or the same as the tensor parallel size'
cause: >-
  With DP attention or expert parallelism, --tp-size is the total GPU count, and the data and expert
  parallel sizes must divide it. Plain data parallelism works within one node only.
fixes:
  - summary: >-
      Set --tp-size to the total GPU count, and --dp-size with --enable-dp-attention (--attn-dp-size from
      1.0) and --ep-size to divisors of it.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
  - summary: For plain replicas on several nodes, start one server per node behind the SGLang router.
    kind: other
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/blob/v0.5.5/python/sglang/srt/server_args.py
example: |
  AssertionError: multi-node data parallel is not supported unless dp attention!
