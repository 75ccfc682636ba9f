title: The bit width or symmetry is not supported
family: quantization
affected: any
signatures:
  - 'Unsupported quantization config: bits=(?P<bits>\d+), sym=\w+'
  - 'only [\d/]+-bit (?:or \d-bit )?weight quantization (?:is|are) supported for \w+, but got (?P<bits>\d+)'
  - 'Unsupported num_bits = (?P<bits>\d+)'
  - '(?:Marlin\w{0,3}|BitBLAS) does not support (?:weight_bits|group_size|quant_type)'
  - 'MoEMethod only supports (?:4bit|int4)'
cause: >-
  The kernel takes symmetric 4-bit or 8-bit weights in standard groups (AWQ: 4-bit only), and this
  checkpoint is otherwise{{ " (%s bits)" % bits if bits }}.
fixes:
  - summary: Serve or make a symmetric 4-bit or 8-bit checkpoint with group size 128.
    kind: other-model
    safety: manual
  - summary: For GPTQ on a release that still has the plain kernel, select it.
    kind: args
    safety: tradeoff
    args: {--quantization: gptq, --dtype: float16}
    gives_up: dtype
    command: --quantization gptq --dtype float16
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/auto_gptq.py
example: |
  ValueError: Unsupported quantization config: bits=3, sym=True
