title: A flag has a missing or malformed value
family: arguments
affected: any
signatures:
  - 'argument (?P<option>--[\w-]+)\S{0,40}: (?:invalid \w+ value|expected (?:one|at least one) argument|ignored explicit argument|not allowed with argument|Value .{0,80}? cannot be converted)'
  - 'error while handling (?:argument|environment variable) \W(?P<option>[\w-]+)'
  - 'error: invalid parameter for argument: (?P<option>[\w-]+)'
  - 'a value is required for \W(?P<option>--[\w-]+)'
cause: >-
  {{ option }} did not get the kind of value that it takes. An empty shell variable, or a value after a
  plain switch, has this effect.
fixes:
  - summary: Correct the value of {{ option }} as --help describes it, or remove the flag.
    kind: args
    safety: safe
    operator: {name: respell_value, arguments: {flag: '{{ option }}'}}
example: |
  vllm serve: error: argument --max-num-seqs: invalid int value: ''
