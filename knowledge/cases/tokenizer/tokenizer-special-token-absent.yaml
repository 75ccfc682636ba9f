title: The tokenizer lacks a token that the processor needs
family: tokenizer
affected: any
signatures:
  - Tokenizer\w{0,8}\W{0,3} (?:object )?has no attribute \W{0,3}(?P<key>\w{0,20}(?:image|video|audio|boi|eoi)_token(?:_id)?)\b
cause: tokenizer_config.json does not define {{ key }} under extra_special_tokens. The tokenizer belongs to another format of the model, or transformers is too old to read the entry.
fixes:
  - summary: "Use the tokenizer_config.json of the model's Hugging Face format (often a repository ending in -hf), or pass that repository with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}."
    kind: config
    safety: manual
  - summary: Upgrade transformers, together with {{ engine_name }}.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/huggingface/transformers/pull/34461
example: |
  AttributeError: Qwen2TokenizerFast has no attribute start_image_token
