title: The checkpoint's KV cache scheme is not supported
family: quantization
affected: any
signatures:
  - 'Only support (?:per-tensor|symmetric) scaling factor'
  - 'Currently supported kv cache quantization is'
cause: >-
  The checkpoint carries KV cache scales that are not the symmetric, per-tensor FP8 kind that this release
  reads.
fixes:
  - summary: Upgrade {{ engine_name }}, which reads per-head scales.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Quantize again without kv_cache_scheme, or with per-tensor FP8 for it.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/kv_cache.py
example: |
  ValueError: Only support per-tensor scaling factor for fp8 KV cache
