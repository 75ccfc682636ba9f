title: TensorRT-LLM cannot use this quantization here
family: quantization
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'Number of bytes for rows and cols must be a multiple of 32'
  - 'Unsupported quantization_config'
  - 'unsupported quant(?:ization)? (?:mode|algo)'
  - 'FP8 (?:FMHA )?cannot be enabled (?:on|except)'
cause: >-
  The quantization mode has no kernel for this GPU or for the layer widths at this tensor parallel size.
fixes:
  - summary: >-
      Quantize with ModelOpt into a format that the GPU supports (FP8 needs Ada or Hopper), padding the
      vocabulary and using a smaller tp_size if need be.
    kind: checkpoint
    safety: manual
  - summary: Upgrade TensorRT-LLM.
    kind: package
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/894
example: |
  [TensorRT-LLM][ERROR] Assertion failed: Number of bytes for rows and cols must be a multiple of 32.
