title: The checkpoint's quantization_config names no method
family: quantization
affected: any
signatures:
  - 'Unknown quantization method: (?:None)?\. Must be'
  - 'quantization config has no \W?quant_method'
  - 'KeyError: \W?quant_method'
cause: >-
  config.json has a quantization_config without quant_method, as written by MLX, by some ModelOpt exports
  and by very old bitsandbytes saves.
fixes:
  - summary: >-
      Add the right quant_method to quantization_config in config.json (modelopt for a ModelOpt export),
      or pass it with --quantization. MLX checkpoints run only in MLX.
    kind: config
    safety: manual
    operator: {name: describe_quantization}
  - summary: >-
      Upgrade {{ engine_name }}, which recognizes more export formats, or serve a GPTQ, AWQ or unquantized
      checkpoint.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/NVIDIA/Model-Optimizer/issues/261
example: |
  ValueError: Unknown quantization method: . Must be one of ['awq', 'fp8'].
