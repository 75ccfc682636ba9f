title: The Mamba heads or groups cannot be split
family: parallelism
affected: any
signatures:
  - 'Tensor parallel world size must divide num heads'
  - 'world size does not divide num_groups'
  - 'Tensor parallel currently (?:not )?supported for quantized models'
cause: >-
  The Mamba layers are split by heads and groups, and this tensor parallel size does not suit them.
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
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/mamba/mamba_mixer2.py
example: |
  AssertionError: Tensor parallel world size must divide num heads.
