title: The model's tokenizer code predates transformers 4.45
family: tokenizer
affected: transformers>=4.45
signatures:
  - pad\(\) got an unexpected keyword argument \W{0,3}padding_side
cause: transformers 4.45 passes padding_side to _pad, which the model's own tokenizer does not accept.
fixes:
  - summary: Re-download the model's tokenization_*.py, or add padding_side=None to its _pad.
    kind: checkpoint
    safety: manual
  - summary: Upgrade vLLM, which works around it, or downgrade to transformers==4.44.2.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/10761
  - https://github.com/zai-org/ChatGLM3/issues/1324
example: |
  TypeError: ChatGLMTokenizer._pad() got an unexpected keyword argument 'padding_side'
