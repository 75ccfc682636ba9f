title: The speculative decoding settings are incomplete
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'num_speculative_tokens\W? (?:was provided (?:but )?without|must be provided|was not provided)'
  - 'num_speculative_tokens:\d+ must be divisible by'
  - 'supports a maximum of num_speculative_tokens'
  - 'prompt_lookup_min must be provided'
cause: Speculative decoding needs a method or draft model, and a token count that suits it.
fixes:
  - summary: >-
      Give both method (or model) and a suitable num_speculative_tokens in --speculative-config, or remove
      the option.
    kind: args
    safety: safe
    operator: {name: drop_option, arguments: {flag: --speculative-config}}
  - summary: Upgrade vLLM if the method is newer than this release.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/speculative.py
example: |
  ValueError: num_speculative_tokens was provided but without speculative model.
