title: A flag starts with a typographic dash
family: arguments
affected: any
signatures:
  - '(?:unrecognized arguments?|invalid argument): (?:\S{1,80} ){0,4}?-?[–—−‑]'
context:
  - 'error: '
cause: The command was copied from formatted text, which turned two hyphens into one long dash.
fixes:
  - summary: Type the flag again with two plain hyphens.
    kind: args
    safety: safe
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/argparse_utils.py
example: |
  vllm: error: unrecognized arguments: —port 8000
