title: This kind of speculative decoding is not available
family: arguments
affected: any
signatures:
  - 'Speculative decoding with draft model is not supported'
  - 'Unsupported speculative method'
  - 'Eagle3 is only supported for'
  - 'does not support EAGLE3 interface'
  - 'speculative decoding (?:is (?:currently )?not supported with|does not support)'
cause: This release does not implement the speculation method for this model or with these options.
fixes:
  - summary: >-
      Remove the speculative decoding options, or choose a supported method such as ngram or eagle.
    kind: args
    safety: tradeoff
  - summary: Upgrade {{ engine_name }}, which supports more methods and models.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/config/__init__.py
example: |
  NotImplementedError: Speculative decoding with draft model is not supported yet.
