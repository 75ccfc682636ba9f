title: A layer's width does not suit the FP4 or MX blocks
family: quantization
affected: any
signatures:
  - 'in features size is not (?:a )?multiple of 16'
  - 'weight_scale\.dim\(\d\) to be divisible by 16'
  - 'MXFP8 (?:MoE )?requires \w+(?: size)? divisible by'
  - 'Intermediate size padding for w1 and w3'
cause: >-
  These formats scale blocks of 16 or 32 values, and one layer's width on a rank is not a whole number of
  them.
fixes:
  - summary: Lower the tensor parallel size, or keep experts whole with expert parallelism.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
    gives_up: gpus
  - summary: >-
      Upgrade {{ engine_name }}, which pads more shapes, or quantize again with that layer excluded.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/modelopt.py
example: |
  ValueError: Unsupported model when in features size is not multiple of 16
