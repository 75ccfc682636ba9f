title: This release does not know the quantization method
family: quantization
affected: any
signatures:
  - '(?:Unknown|Invalid|Unsupported) quantization (?:method|type)(?:, got|:) \W?(?P<method>[a-z][\w-]{0,40})'
cause: >-
  The checkpoint or the command names the quantization method {{ method }}, which this release does not
  have.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to a release that supports {{ method }}, or install the plugin that
      provides it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Serve another checkpoint of the model: the unquantized BF16 one, or a quantization that this GPU and
      engine run, such as GPTQ or AWQ.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: Unknown quantization method: exl2. Must be one of ['awq', 'gptq', 'fp8'].
