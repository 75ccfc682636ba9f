title: --enable-reasoning was removed
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:enable[-_]reasoning))(?![\w-])'
context:
  - 'unrecognized argument'
unless:
  - 'launch_server|sglang'
cause: >-
  vLLM 0.10 removed --enable-reasoning: naming a --reasoning-parser turns reasoning on. Releases before
  0.7.1 have neither.
fixes:
  - summary: Remove --enable-reasoning and keep --reasoning-parser.
    kind: args
    safety: safe
    args:
      --enable-reasoning: false
  - summary: Upgrade vLLM if --reasoning-parser is refused as well.
    kind: package
    safety: risky
    command: pip install -U vllm
example: |
  vllm: error: unrecognized arguments: --enable-reasoning
