title: The speculative decoding flags were merged
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:speculative[-_]model|num[-_]speculative[-_]tokens|ngram[-_]prompt[-_]lookup[-_]m\w\w|speculative[-_]draft[-_]tensor[-_]parallel[-_]size))(?![\w-])'
context:
  - 'unrecognized argument'
unless:
  - 'launch_server|sglang'
cause: During vLLM 0.8 the separate speculative decoding flags were merged into one JSON option.
fixes:
  - summary: Move the settings into --speculative-config.
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
    command: "--speculative-config '{\"model\": \"DRAFT\", \"num_speculative_tokens\": 5}'"
example: |
  vllm: error: unrecognized arguments: --speculative-model acme/draft
