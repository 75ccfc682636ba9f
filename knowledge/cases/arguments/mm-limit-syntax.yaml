title: --limit-mm-per-prompt is written for another release
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'argument --limit-mm-per-prompt: '
  - 'Each item should be in the form KEY=VALUE'
context:
  - 'limit.mm.per.prompt'
cause: Current releases take JSON for this flag, and older ones took image=N.
fixes:
  - summary: Write the limit as quoted JSON; before vLLM 0.8.5, write image=4 instead.
    kind: args
    safety: safe
    operator: {name: respell_value, arguments: {flag: --limit-mm-per-prompt}}
    command: "--limit-mm-per-prompt '{\"image\": 4}'"
sources:
  - https://github.com/X-PLUG/MobileAgent/issues/162
  - https://github.com/vllm-project/vllm/issues/21615
example: |
  vllm serve: error: argument --limit-mm-per-prompt: Value image=2 cannot be converted to <function loads at 0x7f00>.
