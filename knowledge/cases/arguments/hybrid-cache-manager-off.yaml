title: A hybrid model is started without the hybrid cache manager
family: arguments
engines: [vllm]
affected: any
signatures:
  - 'failed to (?:convert the|promote local) KV cache specs to one unified type'
confidence: possible
cause: >-
  The model mixes attention with Mamba or linear-attention layers, which needs the hybrid KV cache manager.
  That is off, usually because a KV connector or KV offloading does not support it.
fixes:
  - summary: Remove --kv-transfer-config and --kv-offloading-size. The KV cache is no longer offloaded or shared.
    kind: args
    safety: manual
    when: option("--disable-hybrid-kv-cache-manager") is none
  - summary: >-
      Keep the manager on with --no-disable-hybrid-kv-cache-manager, and use a connector that supports it if you
      need one.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/core/kv_cache_planning.py
  - https://github.com/vllm-project/vllm/issues/42911
example: |
  ValueError: Failed to promote local KV cache specs to one unified type.
