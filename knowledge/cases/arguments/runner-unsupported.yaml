title: The model does not do the task that was asked for
family: arguments
affected: any
signatures:
  - 'This model does not support (?:the \W\w+\W task|\W--runner \w+)'
  - 'Embedding models do not support \W--runner'
  - 'Please add \W--is-embedding\W when launching'
cause: The command asks for generation from a pooling model, or for pooling from a generative one.
fixes:
  - summary: >-
      Remove --task or --runner, or use --runner pooling with --convert embed (SGLang: --is-embedding) to
      pool a generative model.
    kind: args
    safety: safe
  - summary: Upgrade {{ engine_name }} if the model should support the task.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: This model does not support `--runner generate`.
