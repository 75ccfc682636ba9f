title: --task was replaced by --runner and --convert
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:task))(?![\w-])'
context:
  - 'unrecognized argument'
unless:
  - 'launch_server|sglang'
cause: --task existed from vLLM 0.6.4 and was later split into --runner and --convert.
fixes:
  - summary: >-
      Replace --task with --runner pooling (plus --convert embed or classify for a generative checkpoint),
      or remove it for text generation.
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
    command: --runner pooling
  - summary: Upgrade vLLM if it is older than 0.6.4.
    kind: package
    safety: risky
    command: pip install -U vllm
example: |
  vllm: error: unrecognized arguments: --task embed
