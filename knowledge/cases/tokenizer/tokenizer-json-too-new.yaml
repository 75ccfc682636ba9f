title: tokenizer.json is newer than the tokenizers library
family: tokenizer
affected: any
signatures:
  - did not match any variant of untagged enum (?P<part>\w*Wrapper)
cause: The installed tokenizers cannot read the {{ part }} of tokenizer.json. Another version saved it; 0.20 changed how merges are stored.
fixes:
  - summary: Upgrade transformers to 4.45 or later and tokenizers to 0.20 or later; in a container, use a newer image.
    kind: package
    safety: risky
    command: pip install -U "transformers>=4.45" "tokenizers>=0.20"
    packages: [transformers>=4.45, tokenizers>=0.20]
  - summary: Replace tokenizer.json with the base model's, or re-download it.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/unslothai/unsloth/issues/1059
  - https://github.com/chatchat-space/Langchain-Chatchat/issues/3910
example: |
  Exception: data did not match any variant of untagged enum ModelWrapper at line 9001 column 3
