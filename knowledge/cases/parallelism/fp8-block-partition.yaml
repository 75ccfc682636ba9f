title: A rank's slice is not a whole number of FP8 blocks
family: parallelism
affected: any
signatures:
  - '(?:output_partition_size|input_size_per_partition|output_size_per_partition) = (?P<part>\d+) is not divisible by weight quantization block_[nk] = (?P<block>\d+)'
unless:
  - 'deepseek_v2\.py.{0,3000}?size = (?:576|288|144|72) is not divisible'
captures:
  - '(?<![\w-])-{0,2}(?:tensor[-_]parallel[-_]size|tp[-_]size|tp|num[-_]shard)[''"]?[ =:]{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  Block-quantized weights have one scale per {{ block }} rows, so they can be cut only at those borders.
  This tensor parallel size leaves each rank {{ part }}, which is not a multiple of {{ block }}.
fixes:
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
  - summary: Serve a BF16 checkpoint, or an FP8 one with per-channel scales, which splits anywhere.
    kind: other-model
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/layers/quantization/fp8.py
example: |
  ValueError: Weight input_size_per_partition = 3696 is not divisible by weight quantization block_k = 128.
