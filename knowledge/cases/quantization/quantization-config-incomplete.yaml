title: The quantization config lacks a key
family: quantization
affected: any
signatures:
  - 'Cannot find any of \[(?P<keys>[^\]]{1,80})\] in the model\W?s quantization config'
  - 'Cannot find \W?quant_algo\W? in the model'
  - 'quantization requires (?:the following fields|group.size and)'
  - 'Found multiple config files for'
cause: >-
  The quantization config does not have what this method needs{{ " (%s)" % keys if keys }}. It was written
  for another method or by another version of the quantizer.
fixes:
  - summary: >-
      Remove --quantization if it names another method than the checkpoint's; otherwise restore the
      missing keys of quantization_config in config.json from the quantizer's output.
    kind: config
    safety: manual
    operator: {name: drop_option, arguments: {flag: --quantization}}
  - summary: Upgrade {{ engine_name }}, which reads newer export formats.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/base_config.py
example: |
  ValueError: Cannot find any of ['w_bit', 'bits'] in the model's quantization config.
