title: An expert's slice is not a whole number of FP8 blocks
family: parallelism
affected: any
signatures:
  - '(?:gate\W?s and up\W?s|down\W?s) weight = (?P<part>\d+) is not divisible by weight quantization block_[nk] = (?P<block>\d+)'
captures:
  - '(?<![\w-])-{0,2}(?:tensor[-_]parallel[-_]size|tp[-_]size|tp|num[-_]shard)[''"]?[ =:]{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  Tensor parallelism cuts every expert, leaving each rank {{ part }} columns, and the FP8 scales come in
  blocks of {{ block }}.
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
      Lower the tensor parallel size to {{ tp // (block // common_divisors(part, block)[-1]) }}, and use
      the other GPUs for replicas or pipeline stages.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} {{ tp // (block // common_divisors(part, block)[-1]) }}'
    when: tp and tp % (block // common_divisors(part, block)[-1]) == 0
    args:
      '{{ flag("tp") }}': '{{ tp // (block // common_divisors(part, block)[-1]) }}'
    gives_up: gpus
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) by a factor of {{ (block // common_divisors(part,
      block)[-1]) }} or to 1, and use the other GPUs for replicas or pipeline stages.
    kind: args
    safety: tradeoff
    when: not tp or tp % (block // common_divisors(part, block)[-1]) != 0
    gives_up: gpus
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
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/utils/fp8_utils.py
example: |
  ValueError: The output_size of gate's and up's weight = 96 is not divisible by weight quantization block_n = 128.
