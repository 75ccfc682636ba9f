title: extra_special_tokens is a list
family: tokenizer
affected: transformers<5
signatures:
  - list\W{0,3} object has no attribute \W{0,3}keys
context:
  - special_tokens|tokenization_utils
cause: transformers 5 saves extra_special_tokens as a list, and transformers 4 expects a dictionary.
fixes:
  - summary: "In tokenizer_config.json, rename extra_special_tokens to additional_special_tokens, or use the base model's tokenizer with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}."
    kind: config
    safety: manual
  - summary: Upgrade transformers to 5, with a release of {{ engine_name }} that supports it.
    kind: package
    safety: risky
sources:
  - https://github.com/ml-explore/mlx-lm/issues/661
example: |2
      self._set_model_specific_special_tokens(special_tokens=self.extra_special_tokens)
  AttributeError: 'list' object has no attribute 'keys'
