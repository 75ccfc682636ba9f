title: A bitsandbytes checkpoint cannot be split by tensor parallelism
family: parallelism
affected: any
signatures:
  - 'Prequant BitsAndBytes models with (?:TP|tensor parallelism) is not supported'
  - 'BitsAndBytes quantization with TP (?P<no_pipeline>or PP) is not supported'
captures:
  - '(?<![\w-])-{0,2}(?:tensor[-_]parallel[-_]size|tp[-_]size|tp|num[-_]shard)[''"]?[ =:]{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  Pre-quantized bitsandbytes weights are stored as flat packed blocks that cannot be cut across GPUs.
fixes:
  - summary: Run it on one GPU. This release splits such a checkpoint in neither way.
    kind: args
    safety: tradeoff
    when: no_pipeline
    args:
      '{{ flag("tp") }}': '1'
      '{{ flag("pp") }}': false
    gives_up: gpus
  - summary: >-
      Set the tensor parallel size to 1 and use pipeline parallelism (--pipeline-parallel-size) for
      several GPUs.
    kind: args
    safety: tradeoff
    when: not no_pipeline
    command: '{{ flag("tp") }} 1 {{ flag("pp") }} {{ tp or 2 }}'
    args:
      '{{ flag("tp") }}': '1'
      '{{ flag("pp") }}': '{{ tp or 2 }}'
  - summary: Serve an AWQ or GPTQ checkpoint, or quantize the original weights while loading.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/model_loader/bitsandbytes_loader.py
example: |
  ValueError: Prequant BitsAndBytes models with tensor parallelism is not supported. Please try with pipeline parallelism.
