title: A text-only config was given to the multimodal class
family: model-config
engines: [vllm]
affected: any
signatures:
  - Invalid type of HuggingFace config.{0,400}?found type.{0,200}?(?P<got>\w{1,60}TextConfig)
context:
  - TextConfig
cause: The checkpoint was saved as the text part alone ({{ got }}), and vLLM builds the full multimodal model for it.
fixes:
  - summary: Re-save the model with its ForConditionalGeneration class, or restore the base model's config.json together with its vision weights and serve with --language-model-only.
    kind: config
    safety: manual
  - summary: Upgrade vLLM to the latest release, which may have the text-only class.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/issues/36236
  - https://github.com/vllm-project/vllm/issues/39231
example: |
  TypeError: Invalid type of HuggingFace config. Expected type: <class 'acme.AcmeConfig'>, but found type: <class 'acme.AcmeTextConfig'>
