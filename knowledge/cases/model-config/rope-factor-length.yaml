title: LongRoPE's factor lists do not fit the head size
family: model-config
affected: any
signatures:
  - (?:short|long)_factor field must have length (?P<want>\d+), got (?P<got>\d+)
cause: The config has {{ got }} LongRoPE factors where {{ want }} are expected. Older code ignores partial_rotary_factor, which Phi-4-mini uses.
fixes:
  - summary: Upgrade transformers to 4.49 or later.
    kind: package
    safety: risky
    command: pip install -U "transformers>=4.49"
    packages: [transformers>=4.49]
  - summary: Upgrade {{ engine_name }} to the latest release.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/huggingface/transformers/pull/30423
example: |
  ValueError: `rope_scaling`'s short_factor field must have length 64, got 48
