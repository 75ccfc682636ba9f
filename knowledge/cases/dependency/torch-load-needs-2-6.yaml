title: transformers refuses pickled weights on torch below 2.6
family: dependency
affected: torch<2.6
signatures:
  - 'upgrade torch to at least v2\.6'
cause: transformers will not read .bin weights with a torch older than 2.6, because of CVE-2025-32434.
fixes:
  - summary: Upgrade torch to 2.6 or later, with an engine release that pins it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Use safetensors weights, or downgrade transformers below 4.52.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/import_utils.py
example: |
  ValueError: Due to a serious vulnerability issue in `torch.load`, we now require users to upgrade torch to at least v2.6 in order to use the function.
