title: The external launcher needs a seed
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'Seed must be set when using external launcher'
cause: Every rank samples for itself under an external launcher, so all need the same seed.
fixes:
  - summary: Set a seed (seed=0 in Python).
    kind: args
    safety: safe
    command: --seed 0
    args:
      --seed: '0'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/config/__init__.py
example: |
  AssertionError: Seed must be set when using external launcher backend to make sure sampling results are the same across workers.
