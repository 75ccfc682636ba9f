title: A parallel size does not divide the model
family: parallelism
affected: any
signatures:
  - '(?:must be|not|should be) (?:evenly )?(?:divisible by|a multiple of) (?:the )?\W?(?:\w{0,8}(?:tp|ep|pp|dp)[_ ]size|tensor.(?:model.)?parallel|world.size|TP\b|num_shards)'
  - 'assert [\w.]{1,50} % [\w.]{0,20}(?:tp_size|world_size|tp_world_size) == 0'
generic: true
cause: A dimension of the model does not divide by the number of ranks.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to one that divides it, such as 1, 2 or 4; each
      GPU then holds more of the model.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
    gives_up: gpus
  - summary: >-
      Split by layers instead: set {{ flag("pp") }} to the number of GPUs (or combine it with a valid {{
      flag("tp") }}). Each request gains less speed.
    kind: args
    safety: tradeoff
    engines:
      - vllm
      - sglang
sources:
  - https://github.com/vllm-project/vllm/blob/v0.6.4/vllm/distributed/utils.py
example: |
  ValueError: hidden_size (2880) must be divisible by tp_size (7)
