title: --quantization contradicts the checkpoint
family: quantization
affected: any
signatures:
  - 'Quantization method specified in the model config \((?P<stored>[\w-]*)\) does not match the quantization method specified in the \W?quantization\W? argument \((?P<given>[\w-]+)\)'
cause: >-
  The checkpoint is quantized with {{ stored or "another method" }}, whatever its name says, and the
  command asks for {{ given }}.
fixes:
  - summary: Remove --quantization, so that the method is read from the checkpoint.
    kind: args
    safety: safe
    args:
      --quantization: false
  - summary: Name the checkpoint's own method.
    kind: args
    safety: safe
    command: --quantization {{ stored }}
    when: stored
    args:
      --quantization: '{{ stored }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: Quantization method specified in the model config (compressed-tensors) does not match the quantization method specified in the `quantization` argument (awq).
