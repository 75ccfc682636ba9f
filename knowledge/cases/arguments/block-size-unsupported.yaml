title: The cache block size does not suit the attention kernel
family: arguments
affected: any
signatures:
  - 'No common block size for'
  - 'Block size must be a multiple of 16'
  - '(?:does not support|Unsupported) block.size'
  - 'Paged KV cache block size must be divisible by'
  - 'must be divisible by page_size'
  - 'speculative_eagle_topk\S{0,6} > 1 with page_size'
cause: >-
  The attention kernel, the prefill chunk or speculative decoding works only with certain cache block
  sizes, and the one set is not among them.
fixes:
  - summary: 'Remove --block-size (SGLang: --page-size), or set it to a value that the message allows.'
    kind: args
    safety: safe
    args:
      --block-size: false
      --page-size: false
sources:
  - https://github.com/vllm-project/vllm/issues/42510
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/arg_groups/validation_hook.py
example: |
  ValueError: No common block size for 8.
