title: tokenizer_config.json spells LlamaTokenizer the old way
family: tokenizer
affected: any
signatures:
  - Tokenizer class \W{0,3}(?-i:LLaMATokenizer)
context:
  - LLaMATokenizer
cause: Early LLaMA conversions say LLaMATokenizer; transformers calls the class LlamaTokenizer.
fixes:
  - summary: Set tokenizer_class to LlamaTokenizer in tokenizer_config.json.
    kind: config
    safety: manual
    operator: {name: set_config, arguments: {values: {tokenizer_class: LlamaTokenizer}, file: tokenizer_config.json}}
  - summary: "Use the base model's tokenizer with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}, such as hf-internal-testing/llama-tokenizer."
    kind: args
    safety: manual
    command: '{{ {"sglang": "--tokenizer-path", "tgi": "--tokenizer-name"}.get(engine, "--tokenizer") }} BASE_MODEL'
sources:
  - https://github.com/tensorchord/modelz-llm/issues/101
example: |
  ValueError: Tokenizer class LLaMATokenizer does not exist or is not currently imported.
