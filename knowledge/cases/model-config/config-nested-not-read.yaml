title: The engine does not know where this config keeps its text sizes
family: model-config
affected: any
signatures:
  - (?P<cls>\w{1,60}Config)\W{0,3} object has no attribute \W{0,3}(?:vocab_size|hidden_size|num_attention_heads|num_hidden_layers)\b
  - text_config extracted from the model config does not have
  - assert hasattr\((?:config\.)?text_config, \W{0,3}num_attention_heads
confidence: possible
cause: The language model's sizes are nested in the config, under text_config or a like key, and this release looks for them elsewhere. It predates the model or its saved layout.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, together with transformers.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: For a fine-tune, restore the base model's config.json.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/14687
  - https://github.com/vllm-project/vllm/issues/17646
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/config.py
example: |
  AttributeError: 'Gemma3Config' object has no attribute 'num_hidden_layers'
