title: GGUF and bitsandbytes support is a separate plugin
family: quantization
engines:
  - vllm
affected: any
signatures:
  - 'Unknown quantization method: (?P<method>gguf|bitsandbytes)\b'
context:
  - 'Must be one of'
cause: >-
  This vLLM has no built-in {{ method }} support. Current releases moved it to a plugin, and those before
  mid-2024 never had it.
fixes:
  - summary: Install the GGUF plugin.
    kind: package
    safety: risky
    command: pip install vllm-gguf-plugin
    when: method == "gguf"
    packages:
      - vllm-gguf-plugin
  - summary: Install the bitsandbytes plugin.
    kind: package
    safety: risky
    command: pip install vllm-bnb-plugin
    when: method != "gguf"
    packages:
      - vllm-bnb-plugin
  - summary: Upgrade vLLM if it is older than 0.6, or serve a GPTQ, AWQ or unquantized checkpoint.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
  - https://github.com/vllm-project/vllm-gguf-plugin/issues/114
example: |
  ValueError: Unknown quantization method: gguf. Must be one of ['awq', 'fp8'].
