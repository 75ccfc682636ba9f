title: The checkpoint is a bare backbone or a classifier
family: architecture
engines: [vllm]
affected: any
signatures:
  - Model architectures \[\W{0,3}(?P<arch>(?:Llama|Mistral|Qwen\d|Gemma\d?|\w{0,20}Bert\w{0,4})Model|\w+For(?:SequenceClassification|TokenClassification|MaskedLM))\W{0,3}\] are not supported
context:
  - not supported for now
unless:
  - Error in (?:inspecting|loading) model architecture
cause: '{{ arch }} is an embedding, reward or classification class, which this vLLM cannot serve.'
fixes:
  - summary: Upgrade vLLM, and serve it as a pooling model (--runner pooling; earlier --task embed or --task classify).
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: For text generation, save the model with AutoModelForCausalLM, so that architectures in config.json names the ForCausalLM class.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/10481
  - https://github.com/vllm-project/vllm/issues/10990
example: |
  ValueError: Model architectures ['MistralForSequenceClassification'] are not supported for now.
