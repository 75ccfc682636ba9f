title: This engine cannot read GGUF files of this architecture
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - GGUF model with architecture \W{0,3}(?P<arch>[\w.-]+)\W{0,3} is not supported
  - 'ValueError: Architecture (?P<arch>[\w.-]+) not supported'
  - 'Unknown gguf model_type: (?P<arch>[\w-]+)'
cause: The engine reads GGUF metadata through transformers, which has no GGUF mapping for {{ arch }}.
fixes:
  - summary: Serve a safetensors form of the model (the original, AWQ, GPTQ or FP8), or run the GGUF with llama.cpp.
    kind: other-model
    safety: manual
  - summary: Upgrade {{ engine_name }} and transformers. In vLLM, --hf-config-path and --tokenizer with the original repository also avoid reading the config from the GGUF.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/15277
  - https://github.com/vllm-project/vllm/issues/7357
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/modeling_gguf_pytorch_utils.py
example: |
  ValueError: GGUF model with architecture granitemoe is not supported yet.
