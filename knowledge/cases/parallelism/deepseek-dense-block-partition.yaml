title: DeepSeek's dense layers are cut inside an FP8 block
family: parallelism
affected: any
signatures:
  - '(?:output_partition_size|input_size_per_partition) = (?P<part>576|288|144|72) is not divisible by weight quantization block_[nk] = 128'
context:
  - 'deepseek'
cause: >-
  DeepSeek-V3 and R1 have a dense MLP width of 18432. Over {{ 18432 // part }} ranks that is {{ part }}
  each, not a multiple of the FP8 block of 128. A "TP" number in the log prefix is a rank, not the size.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to one of {{ tp_sizes(2048, 128) | join(", ") }},
      which also suit the experts' width of 2048, and run replicas on the other GPUs.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
    command: '{{ flag("tp") }} 16'
    gives_up: gpus
  - summary: >-
      From SGLang 0.4.5.post2, keep the dense layers whole with --moe-dense-tp-size 1 together with
      DeepEP. That flag alone is not enough: the experts then fail at 2048 / {{ 18432 // part }}.
    kind: args
    safety: tradeoff
    command: '--moe-dense-tp-size 1 --moe-a2a-backend deepep  # --enable-deepep-moe before 0.5'
    engines:
      - sglang
sources:
  - https://github.com/sgl-project/sglang/blob/v0.4.5/python/sglang/srt/layers/quantization/fp8.py
example: |2
    File "sglang/srt/models/deepseek_v2.py", line 110, in __init__
  ValueError: Weight output_partition_size = 576 is not divisible by weight quantization block_n = 128.
