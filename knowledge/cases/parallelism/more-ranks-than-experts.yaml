title: There are more ranks than experts
family: parallelism
affected: any
signatures:
  - 'Tensor parallel size (?P<tp>\d+) is greater than the number of experts (?P<experts>\d+)'
cause: >-
  This implementation places at least one expert on each rank, and has {{ experts }} for {{ tp }} ranks.
fixes:
  - summary: Lower the tensor parallel size to {{ experts }} or less.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} {{ experts }}'
    args:
      '{{ flag("tp") }}': '{{ experts }}'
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
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/models/hy_v4/nvidia/moe.py
example: |
  ValueError: Tensor parallel size 16 is greater than the number of experts 8.
