title: A nested config stayed a plain dictionary
family: model-config
affected: any
signatures:
  - dict\W{0,3} object has no attribute \W{0,3}(?:to_dict|num_attention_heads|hidden_size|model_type|vocab_size|architectures)\b
context:
  - config
cause: config.json was saved by a newer transformers with a nested text_config, which the installed one does not turn into a config object.
fixes:
  - summary: Upgrade transformers to the version that saved the model (transformers_version in config.json), together with {{ engine_name }}.
    kind: package
    safety: risky
  - summary: Restore the base model's config.json, or remove the duplicate text_config from it.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/18983
example: |2
      values = decoder_config.to_dict()
  AttributeError: 'dict' object has no attribute 'to_dict'
