title: The cache pages of a hybrid model cannot be unified
family: engine-bug
engines:
  - vllm
affected: any
signatures:
  - 'page size of the layer is not divisible by the maximum page size'
  - 'assert new_spec\.page_size_bytes == max_page_size'
cause: >-
  vLLM needs one page size for attention, Mamba and draft layers, and this release cannot pad them to
  match for this model or cache dtype.
fixes:
  - summary: Upgrade vLLM to a release from mid-2026 or later, which pads the pages.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: >-
      Remove --kv-cache-dtype, the draft model or a custom layer partition, whichever makes the sizes
      differ.
    kind: args
    safety: tradeoff
    operator: {name: drop_option, arguments: {flag: --kv-cache-dtype}}
sources:
  - https://github.com/vllm-project/vllm/pull/45207
  - https://github.com/vllm-project/vllm/issues/42927
example: |
  NotImplementedError: The page size of the layer is not divisible by the maximum page size.
