title: The tokenizer class lacks something that the engine uses
family: tokenizer
affected: any
signatures:
  - (?P<cls>\w{0,40}Tokenizer(?:Fast|sBackend)?)\W{0,3} (?:object )?has no attribute \W{0,3}(?P<key>\w+)
confidence: possible
generic: true
cause: "{{ cls }} has no {{ key }}. The model's tokenizer code, transformers and the engine were written for different versions of each other."
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that it requires.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Re-download the model's tokenizer files, or pin transformers to the version that its model card names.
    kind: checkpoint
    safety: manual
    operator: {name: restore_tokenizer}
sources:
  - https://github.com/vllm-project/vllm/issues/9187
example: |
  AttributeError: 'CachedAcmeTokenizer' object has no attribute 'vocab'
