title: A flag's JSON value does not parse
family: arguments
affected: any
signatures:
  - 'argument (?P<option>--[\w-]+)\S{0,30}: (?:Value .{0,300}? cannot be converted to <function loads|invalid (?:loads|json\w{0,8}|parse_dataclass) value|.{0,120}?Invalid JSON|\d+ validation errors? for \w+ Input should be an object)'
cause: >-
  The value of {{ option }} is not a JSON object by the time it reaches the engine. A shell, a YAML file
  or a launcher has eaten the quotes, or the value is in an older release's form.
fixes:
  - summary: >-
      Put the whole JSON value of {{ option }} in single quotes, with double quotes inside, or set each
      field as {{ option }}.KEY VALUE.
    kind: args
    safety: safe
    operator: {name: respell_value, arguments: {flag: '{{ option }}'}}
sources:
  - https://github.com/flagos-ai/FlagScale/pull/1075
example: |
  vllm serve: error: argument --hf-overrides: Value {rope_theta:1e6} cannot be converted to <function loads at 0x7f00>.
