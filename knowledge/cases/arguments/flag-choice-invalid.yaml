title: A flag's value is not one of its choices
family: arguments
affected: any
signatures:
  - 'argument (?P<option>--[\w-]+)\S{0,30}: invalid choice: \W?(?P<value>[\w.+-]*)'
  - 'invalid value \W(?P<value>[\w.-]+)\W for \W(?P<option>--[\w-]+)'
cause: This release does not offer {{ value or "that value" }} for {{ option }}.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} if {{ value or "the value" }} comes from newer documentation or a model
      card.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Set {{ option }} to one of the listed choices, or remove it.
    kind: args
    safety: tradeoff
    operator: {name: respell_value, arguments: {flag: '{{ option }}'}}
sources:
  - https://github.com/vllm-project/vllm/issues/21615
example: |
  launch_server.py: error: argument --reasoning-parser: invalid choice: 'acme' (choose from 'deepseek-r1', 'qwen3')
