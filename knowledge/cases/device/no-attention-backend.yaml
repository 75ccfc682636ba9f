title: No attention back end fits this GPU and model
family: device
engines:
  - vllm
affected: any
signatures:
  - 'No valid (?:attention|(?:CPU )?MLA prefill) backend found'
confidence: possible
cause: Every attention back end was rejected for this combination of GPU, head size, dtype and cache
  type; the message lists each one's reason.
fixes:
  - summary: Remove what the reasons name, most often --kv-cache-dtype fp8 (use auto) or --block-size.
    kind: args
    safety: manual
    operator: {name: drop_option, arguments: {flag: --kv-cache-dtype}}
  - summary: Upgrade vLLM for more back ends on this GPU; if all say "compute capability", the model
      needs a newer GPU.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/issues/32732
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cuda.py
example: |
  ValueError: No valid attention backend found for cuda with AttentionSelectorConfig(head_size=576, use_sparse=False). Reasons: {FLASHMLA: [compute capability not supported]}
