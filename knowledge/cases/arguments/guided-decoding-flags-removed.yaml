title: The guided decoding flags were renamed
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:guided[-_]decoding[-_]\w{1,12}(?:[-_]\w{1,12}){0,3}))(?![\w-])'
context:
  - 'unrecognized argument'
unless:
  - 'launch_server|sglang'
cause: The --guided-decoding-* flags became fields of --structured-outputs-config.
fixes:
  - summary: Remove {{ option }}, or set it in --structured-outputs-config.
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
    command: --structured-outputs-config.backend xgrammar
example: |
  vllm: error: unrecognized arguments: --guided-decoding-backend outlines
