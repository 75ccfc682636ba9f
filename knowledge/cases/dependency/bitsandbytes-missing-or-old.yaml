title: bitsandbytes is missing or too old
family: dependency
affected: any
signatures:
  - 'install (?P<spec>bitsandbytes>=[\d.]*\d)'
  - 'bitsandbytes version is wrong'
  - 'No module named \W{0,2}bitsandbytes'
  - 'requires the latest version of bitsandbytes'
  - 'No package metadata was found for bitsandbytes'
cause: This quantization needs {{ spec | default("a current bitsandbytes", true) }}, which the engine does not
  install by default.
fixes:
  - summary: Install or upgrade bitsandbytes.
    kind: package
    safety: risky
    command: pip install -U "{{ spec | default("bitsandbytes", true) }}"
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/trainer_optimizer.py
example: |
  ImportError: Please install bitsandbytes>=0.46.1 via `pip install bitsandbytes>=0.46.1` to use bitsandbytes quantizer.
