title: The batch budget is smaller than one indivisible item
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'max_tokens_per_mm_item \((?P<size>\d+)\) is larger than max_num_batched_tokens'
  - 'block_size \((?P<size>\d+)\) must be <= max_num_batched_tokens'
cause: >-
  An image or a Mamba cache block of {{ size }} tokens has to be scheduled in one step, and the batch
  budget is smaller.
fixes:
  - summary: Raise --max-num-batched-tokens to at least {{ size }}.
    kind: args
    safety: safe
    command: --max-num-batched-tokens {{ size }}
    args:
      --max-num-batched-tokens: '{{ size }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/core/encoder_cache_manager.py
  - https://github.com/vllm-project/vllm/pull/36734
example: |
  AssertionError: In Mamba cache align mode, block_size (2096) must be <= max_num_batched_tokens (2048).
