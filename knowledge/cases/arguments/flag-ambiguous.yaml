title: An abbreviated flag matches several options
family: arguments
affected: any
signatures:
  - 'ambiguous option: (?P<option>--[\w-]+)\S{0,80} could match (?P<choices>--[\w-]+(?:, --[\w-]+){0,6})'
cause: '{{ option }} is an abbreviation, and this release has several flags that begin so.'
fixes:
  - summary: Write the full name, one of {{ choices }}.
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
example: |
  launch_server.py: error: ambiguous option: --mem could match --mem-fraction-static, --memory-saver
