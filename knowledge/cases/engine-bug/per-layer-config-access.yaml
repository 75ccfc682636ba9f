title: The engine reads a per-layer setting as a global one
family: engine-bug
affected: any
signatures:
  - 'AmbiguousGlobalPerLayerAttributeError'
cause: >-
  Newer transformers refuses to give one value for a setting that differs between layers, and this vLLM
  asks for one. Gemma 4 meets this in 0.27.1.
fixes:
  - summary: Upgrade vLLM past 0.27.1.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Downgrade transformers to the version that this vLLM was released with.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/52768
example: |
  transformers.AmbiguousGlobalPerLayerAttributeError: 'head_dim' differs between layers
