title: huggingface_hub is not the version that its callers expect
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}(?P<name>\w+)\W{0,2} from \W{0,2}huggingface_hub'
  - 'No module named \W{0,2}(?P<name>huggingface_hub\.[\w.]+)'
  - 'module \W?huggingface_hub[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}(?P<name>\w+)'
cause: The installed huggingface_hub has no {{ name }}; it is older or newer than transformers and the engine
  expect.
fixes:
  - summary: Upgrade huggingface_hub together with transformers, to versions that match.
    kind: package
    safety: risky
    command: pip install -U huggingface_hub transformers
  - summary: 'If the name was removed, downgrade: huggingface_hub<1.0 for transformers 4, and huggingface_hub<0.26
      for cached_download.'
    kind: package
    safety: risky
    packages: ['huggingface_hub<1.0']
    command: pip install "huggingface_hub<1.0"
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/dependency_versions_table.py
example: |
  ImportError: cannot import name 'is_offline_mode' from 'huggingface_hub'
