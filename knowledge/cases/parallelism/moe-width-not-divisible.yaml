title: The experts' width does not suit the MoE split
family: parallelism
affected: any
signatures:
  - 'moe_intermediate_size\W{1,3}\d+\W? must be divisible by moe_tp_size'
  - 'please make sure \(.{0,80}?\) % .{0,40}?== 0 where moe_tp_size'
  - 'assert (?:self\.)?intermediate_size % (?:self\.)?\w{0,10}tp_size == 0'
  - 'intermediate size per (?:tensor-parallel )?partition.{0,80}divisible'
captures:
  - '(?<![\w-])-{0,2}(?:tensor[-_]parallel[-_]size|tp[-_]size|tp|num[-_]shard)[''"]?[ =:]{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  Each expert is cut across the ranks that expert parallelism leaves over, and its width does not divide
  into whole parts or quantization blocks.
fixes:
  - summary: Keep each expert whole on one GPU with expert parallelism.
    kind: args
    safety: tradeoff
    command: --enable-expert-parallel
    engines:
      - vllm
    args:
      --enable-expert-parallel: true
  - summary: >-
      Keep each expert whole on one GPU with expert parallelism: set --ep-size to the tensor parallel size
      (--enable-ep-moe in old releases).
    kind: args
    safety: tradeoff
    command: --ep-size {{ tp }}
    engines:
      - sglang
    args:
      --ep-size: '{{ tp }}'
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to one that divides it, such as 1, 2 or 4; each
      GPU then holds more of the model.
    kind: args
    safety: tradeoff
    gives_up: gpus
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/model_executor/model_runner_components/moe_ep_setup.py
example: |
  ValueError: moe_intermediate_size 1408 must be divisible by moe_tp_size (6) which is tp_size (6) divided by moe_ep_size (1).
