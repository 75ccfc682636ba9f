title: The model's tokenizer code predates transformers 4.34
family: tokenizer
affected: transformers>=4.34
signatures:
  - (?P<cls>\w{1,40}Tokenizer)\W{0,3} object has no attribute \W{0,3}(?P<key>sp_model|sp_tokenizer|tokenizer|encoder|mergeable_ranks)\b
cause: From 4.34 on, the base class reads the vocabulary in its constructor, and {{ cls }} sets {{ key }} only after calling it.
fixes:
  - summary: Re-download the model's tokenization_*.py, or edit it so that super().__init__() comes after the line that sets {{ key }}.
    kind: checkpoint
    safety: manual
  - summary: Or downgrade to transformers==4.33.3, if the engine allows it.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/1403
  - https://github.com/hiyouga/LlamaFactory/issues/1102
example: |
  AttributeError: 'InternLMTokenizer' object has no attribute 'sp_model'
