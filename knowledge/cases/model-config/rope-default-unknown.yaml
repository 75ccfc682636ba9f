title: Older code meets transformers 5's default RoPE type
family: model-config
affected: transformers>=5
signatures:
  - "KeyError: ['\"]default['\"]"
context:
  - ROPE_INIT_FUNCTIONS
cause: transformers 5 has no "default" entry in ROPE_INIT_FUNCTIONS, which the model's own code still looks up.
fixes:
  - summary: Use an engine release built on transformers 4, and pin transformers<5.
    kind: package
    safety: risky
  - summary: Re-download the model's code, or omit --trust-remote-code if transformers has the model built in.
    kind: checkpoint
    safety: manual
example: |2
      self.rope_init_fn = ROPE_INIT_FUNCTIONS[self.rope_type]
  KeyError: 'default'
