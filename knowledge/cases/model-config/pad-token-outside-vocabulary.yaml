title: pad_token_id lies outside the embedding
family: model-config
affected: any
signatures:
  - Padding_idx must be within num_embeddings
cause: pad_token_id in config.json is not below vocab_size. A pad token was added without resizing the embedding.
fixes:
  - summary: Set pad_token_id in config.json to an existing token, such as eos_token_id, or to null.
    kind: config
    safety: manual
    operator: {name: remove_config, arguments: {keys: [pad_token_id]}}
sources:
  - https://github.com/haotian-liu/LLaVA/issues/69
example: |
  AssertionError: Padding_idx must be within num_embeddings
