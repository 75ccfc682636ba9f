title: The tokenizer was saved by transformers 5
family: tokenizer
affected: transformers<5
signatures:
  - Tokenizer class \W{0,3}(?:TokenizersBackend|SentencePieceBackend|PythonBackend)\W{0,3} does not exist
context:
  - Backend
cause: tokenizer_config.json names a back-end class of transformers 5, and transformers 4 is installed.
fixes:
  - summary: "Set tokenizer_class in tokenizer_config.json to the base model's (or PreTrainedTokenizerFast), or pass the base model with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}."
    kind: config
    safety: manual
    operator: {name: set_config, arguments: {values: {tokenizer_class: PreTrainedTokenizerFast}, file: tokenizer_config.json}}
  - summary: Upgrade transformers to 5, with a release of {{ engine_name }} that supports it.
    kind: package
    safety: risky
sources:
  - https://github.com/hiyouga/LlamaFactory/issues/10310
  - https://github.com/gpustack/gpustack/issues/5096
example: |
  ValueError: Tokenizer class TokenizersBackend does not exist or is not currently imported.
