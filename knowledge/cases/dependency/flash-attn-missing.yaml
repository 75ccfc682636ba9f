title: The flash-attn package is needed and not installed
family: dependency
affected: any
signatures:
  - 'Error: No module named \W{0,2}flash_attn(?:_2_cuda|\b)'
  - 'flash_attn seems to be not installed'
  - 'platform requires upstream flash'
cause: This model or back end imports the separate flash-attn package.
fixes:
  - summary: Install flash-attn, built against the installed torch.
    kind: package
    safety: risky
    command: pip install flash-attn --no-build-isolation
  - summary: Or select another attention implementation (sdpa, or a Triton back end), which may be slower.
    kind: other
    safety: tradeoff
example: |
  ModuleNotFoundError: No module named 'flash_attn'
