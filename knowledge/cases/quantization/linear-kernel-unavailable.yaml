title: No kernel can run this quantized layer
family: quantization
engines:
  - vllm
affected: any
signatures:
  - 'Failed to find a kernel that can implement the (?P<scheme>\w+) linear layer'
cause: >-
  Every {{ scheme }} kernel declined a layer, for the reasons that follow the error: a GPU that is too
  old, an unsupported group size or zero points, or a width that does not divide.
fixes:
  - summary: >-
      If the reasons mention divisibility, lower the tensor parallel size, or quantize again with that
      layer ignored or another group size. Otherwise serve a GPTQ, AWQ or unquantized checkpoint, or use a
      newer GPU.
    kind: args
    safety: tradeoff
  - summary: Upgrade vLLM, which pads odd shapes and has more kernels.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/kernels/linear/__init__.py
example: |
  ValueError: Failed to find a kernel that can implement the WNA16 linear layer. Reasons:
  MacheteLinearKernel requires capability 90, current compute capability is 75
