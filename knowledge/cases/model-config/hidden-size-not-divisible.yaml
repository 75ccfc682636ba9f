title: The hidden size is no multiple of the head count
family: model-config
affected: any
signatures:
  - (?:hidden.size|embed_dim) \((?P<width>\d+)\) is not a multiple of the number of attention heads \((?P<heads>\d+)\)
  - (?:hidden_size|embed_dim) must be divisible by num_heads
cause: config.json gives a hidden size that the attention heads do not divide. Either a value is wrong, or the model has its own head_dim, which this code ignores.
fixes:
  - summary: Check hidden_size, num_attention_heads and head_dim in config.json against the original model's.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [hidden_size, num_attention_heads, head_dim]}}
  - summary: Upgrade transformers, together with {{ engine_name }}.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/configuration_utils.py
example: |
  ValueError: The hidden size (1000) is not a multiple of the number of attention heads (12).
