title: A flag is spelled with underscores
family: arguments
affected: any
signatures:
  - '(?:unrecognized arguments?|invalid argument): (?P<option>--[a-z][a-z0-9-]*_[\w-]+)'
context:
  - 'error: '
unless:
  - 'vllm(?: serve)?: error|trtllm'
cause: This parser accepts flags only with hyphens, and {{ option }} has underscores.
fixes:
  - summary: 'Spell it with hyphens: {{ option | replace("_", "-") }}.'
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
    command: '{{ option | replace("_", "-") }}'
  - summary: Upgrade {{ engine_name }} if the hyphenated flag is unknown too, or remove it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
example: |
  launch_server.py: error: unrecognized arguments: --mem_fraction_static 0.8
