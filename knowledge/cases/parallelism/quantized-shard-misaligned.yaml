title: A rank's slice is not a whole number of quantization groups
family: parallelism
affected: any
signatures:
  - '(?:input|output) size is not aligned with the quantized weight shape'
  - 'input.size.per.partition\W{1,4}\d+\W{0,2} (?:is not|not|must be) divisible by group.size'
  - 'assert input_size_per_partition % (?:self\.)?group_size == 0'
  - 'Group size \(\d+\) must evenly divide'
captures:
  - '(?<![\w-])-{0,2}(?:tensor[-_]parallel[-_]size|tp[-_]size|tp|num[-_]shard)[''"]?[ =:]{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  AWQ and GPTQ weights share a scale per group, usually of 128, and at this tensor parallel size{{ " of
  %s" % tp if tp }} a layer's slice ends inside a group.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}), to 1 if need be, and use pipeline parallelism ({{
      flag("pp") }}) for the other GPUs.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
    gives_up: gpus
  - summary: >-
      Use a checkpoint whose intermediate_size was padded before quantizing, or one quantized with a
      smaller group size (64 or 32).
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/2699
  - https://github.com/vllm-project/vllm/issues/5675
example: |
  ValueError: The input size is not aligned with the quantized weight shape. This can be caused by too large tensor parallel size.
