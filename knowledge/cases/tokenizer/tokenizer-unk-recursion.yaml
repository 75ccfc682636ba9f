title: The tokenizer recurses on an empty unknown token
family: tokenizer
affected: any
signatures:
  - maximum recursion depth exceeded
context:
  - unk_token
cause: tokenizer_config.json has an unk_token that is not in the vocabulary, as early LLaMA conversions do, and looking it up never ends.
fixes:
  - summary: "Use the base model's tokenizer with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }} (hf-internal-testing/llama-tokenizer for LLaMA), or pass --tokenizer-mode slow."
    kind: args
    safety: manual
    command: '{{ {"sglang": "--tokenizer-path", "tgi": "--tokenizer-name"}.get(engine, "--tokenizer") }} BASE_MODEL'
  - summary: Set unk_token, bos_token and eos_token in tokenizer_config.json to <unk>, <s> and </s>.
    kind: config
    safety: manual
sources:
  - https://github.com/huggingface/transformers/issues/22762
example: |2
      return self.convert_tokens_to_ids(self.unk_token)
  RecursionError: maximum recursion depth exceeded
