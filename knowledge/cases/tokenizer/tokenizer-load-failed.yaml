title: The tokenizer does not load
family: tokenizer
affected: any
signatures:
  - Failed to (?:load|initiali[sz]e) (?:the )?tokenizer
  - tokenization_\w{1,30}\.py.{0,400}?(?:ValueError|KeyError|TypeError|AssertionError)
confidence: possible
generic: true
cause: transformers could not build the tokenizer from the model's files.
fixes:
  - summary: "Pass --trust-remote-code if the model has its own tokenizer code, or use the base model's tokenizer with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}."
    kind: args
    safety: manual
  - summary: Upgrade transformers and tokenizers, and re-download the tokenizer files.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/tokenizers/hf.py
example: |
  RuntimeError: Failed to load the tokenizer.
