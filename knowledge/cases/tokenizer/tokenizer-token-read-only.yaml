title: A saved special token is read-only in the tokenizer class
family: tokenizer
affected: any
signatures:
  - can.t set attribute \W{0,3}(?:eos|pad|unk|bos)_token
  - property \W{0,3}\w+_token\w{0,3}\W{0,3} of \W{0,3}\w+\W{0,3} object has no setter
cause: The saved tokenizer_config.json sets special tokens that the model's own tokenizer class defines as read-only.
fixes:
  - summary: Replace tokenizer_config.json and tokenization_*.py with the base model's, or remove eos_token, pad_token and unk_token from it.
    kind: config
    safety: manual
    operator: {name: restore_tokenizer}
  - summary: "Use the base model's tokenizer with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}."
    kind: args
    safety: manual
    command: '{{ {"sglang": "--tokenizer-path", "tgi": "--tokenizer-name"}.get(engine, "--tokenizer") }} BASE_MODEL'
sources:
  - https://github.com/intel/intel-npu-acceleration-library/issues/9
example: |
  AttributeError: can't set attribute 'eos_token'
