title: The data-parallel nodes were started with different settings
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'Remote engine \d+ must (?:not )?use --headless'
  - 'Message from engine with unexpected data parallel rank'
  - 'message from (?:local|remote) engine \d+, expected it to be'
  - 'Configuration mismatch detected for engine \d+'
cause: The nodes disagree about ranks, roles or settings that must be the same on all of them.
fixes:
  - summary: Use the same flags everywhere, but for --data-parallel-start-rank, which must not overlap.
      Secondary nodes take --headless, except with external or hybrid load balancing.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/engine/utils.py
example: |
  RuntimeError: Remote engine 2 must use --headless unless in external or hybrid dp lb mode
