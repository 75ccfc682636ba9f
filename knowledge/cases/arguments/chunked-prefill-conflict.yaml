title: Chunked prefill conflicts with another feature
family: arguments
affected: any
signatures:
  - 'not (?:supported|compatible) with chunked prefill'
  - 'Chunked prefill (?:and .{1,50}? are not compatible|is not supported)'
  - 'and chunked prefill are currently mutually exclusive'
cause: >-
  Chunked prefill, which long contexts turn on by themselves, cannot be combined with this feature in this
  release.
fixes:
  - summary: >-
      Turn chunked prefill off (--no-enable-chunked-prefill, or --enable-chunked-prefill=False in old
      releases).
    kind: args
    safety: tradeoff
    engines:
      - vllm
  - summary: Turn chunked prefill off.
    kind: args
    safety: tradeoff
    command: --chunked-prefill-size -1
    engines:
      - sglang
    args:
      --chunked-prefill-size: '-1'
  - summary: Upgrade {{ engine_name }}, where more features work together.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.6.4/vllm/config.py
example: |
  ValueError: LoRA is not supported with chunked prefill yet.
