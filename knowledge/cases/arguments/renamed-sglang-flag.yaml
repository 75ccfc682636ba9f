title: An SGLang flag was folded into a back-end option
family: arguments
engines:
  - sglang
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:enable-(?:ep-moe|deepep-moe|flashinfer(?:-mla)?|flashmla)|disable-flashinfer(?:-sampling)?))(?![\w-])'
context:
  - 'unrecognized argument'
cause: SGLang replaced {{ option }} with an option that names a size or a back end.
fixes:
  - summary: >-
      Replace {{ option }} with {{ {"--enable-ep-moe": "--ep-size N", "--enable-deepep-moe":
      "--moe-a2a-backend deepep", "--enable-flashmla": "--attention-backend flashmla",
      "--disable-flashinfer": "--attention-backend triton", "--disable-flashinfer-sampling":
      "--sampling-backend pytorch"}.get(option, "--attention-backend flashinfer") }}.
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
example: |
  launch_server.py: error: unrecognized arguments: --enable-flashinfer-mla
