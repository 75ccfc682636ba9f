title: The Mistral tokenizer is newer than mistral-common
family: tokenizer
affected: any
signatures:
  - 'Unknown version: v\d+ in .{0,300}?tekken'
  - Unrecognized tokenizer (?:file|filename|version)
  - is not a valid TokenizerVersion
cause: The tokenizer file has a version that the installed mistral-common does not know.
fixes:
  - summary: Upgrade mistral-common.
    kind: package
    safety: risky
    command: pip install -U mistral_common
  - summary: Upgrade {{ engine_name }} to the latest release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/mistralai/mistral-common/blob/v1.13.1/src/mistral_common/tokens/tokenizers/tekken.py
example: |
  ValueError: Unknown version: v13 in /srv/llm/small/tekken.json.
