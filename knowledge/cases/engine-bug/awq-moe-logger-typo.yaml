title: A misspelled logger call stops AWQ MoE models
family: engine-bug
engines:
  - vllm
affected: vllm>=0.8.5,<0.9.0
signatures:
  - 'has no attribute \Wwarning_one\b'
cause: >-
  vLLM 0.8.5 calls warning_one instead of warning_once when an AWQ expert layer does not fit the Marlin
  kernel.
fixes:
  - summary: Upgrade vLLM to 0.9.0 or later.
    kind: package
    safety: risky
    command: pip install -U "vllm>=0.9.0"
    packages:
      - vllm>=0.9.0
  - summary: >-
      Avoid that path with --quantization moe_wna16 or a smaller tensor parallel size, or correct the name
      in awq_marlin.py.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/vllm-project/vllm/issues/17608
example: |
  AttributeError: 'Logger' object has no attribute 'warning_one'
