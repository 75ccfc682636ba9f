title: The model emits tokens that the tokenizer lacks
family: tokenizer
engines: [vllm]
affected: any
signatures:
  - 'argument \W{0,3}tokens\W{0,3}: \W{0,3}NoneType\W{0,3} object cannot be converted to \W{0,3}PyString'
cause: vocab_size in config.json is padded beyond the tokenizer, and a sampled id has no token.
fixes:
  - summary: Upgrade vLLM to the latest release, which decodes unknown ids as empty text.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Add filler tokens to the tokenizer until it has vocab_size entries.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/340
  - https://github.com/h2oai/h2ogpt/issues/501
example: |
  TypeError: argument 'tokens': 'NoneType' object cannot be converted to 'PyString'
