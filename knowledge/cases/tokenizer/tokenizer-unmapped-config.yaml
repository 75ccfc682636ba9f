title: transformers has no tokenizer for this config class
family: tokenizer
affected: any
signatures:
  - to build an AutoTokenizer
  - 'KeyError: (?:<class )?\W{0,3}[\w.]{0,200}?\wConfig\b'
context:
  - TOKENIZER_MAPPING|AutoTokenizer|tokenization_auto
cause: No tokenizer_config.json names a tokenizer class, and transformers has no default for this model type.
fixes:
  - summary: "Pass a repository with Hugging Face tokenizer files to {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}, or copy them into the folder. For Mistral's own format (tekken.json), pass --tokenizer-mode mistral."
    kind: args
    safety: manual
    operator: {name: restore_tokenizer}
  - summary: Upgrade transformers; a model with its own tokenizer code also needs --trust-remote-code.
    kind: package
    safety: risky
sources:
  - https://github.com/huggingface/transformers/issues/36968
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/models/auto/tokenization_auto.py
example: |2
      classes = TOKENIZER_MAPPING[type(config)]
  KeyError: <class 'transformers.models.mistral3.configuration_mistral3.Mistral3Config'>
