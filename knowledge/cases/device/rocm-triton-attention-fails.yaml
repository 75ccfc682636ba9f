title: Triton's flash attention does not compile for this AMD GPU
family: device
affected: any
signatures:
  - 'stack frame size \(\d+\) exceeds limit \(\d+\)'
  - 'unsupported target: \W?gfx\w+'
cause: Triton cannot build the attention kernel for this architecture, as on Radeon cards with older
  releases and on MI50 and MI60.
fixes:
  - summary: Use the other attention implementation, which may be slower.
    kind: env
    safety: tradeoff
    command: export VLLM_USE_TRITON_FLASH_ATTN=0
    engines:
      - vllm
    env:
      VLLM_USE_TRITON_FLASH_ATTN: '0'
  - summary: Upgrade {{ engine_name }}, ROCm and Triton. For gfx906, use a fork built for it, or llama.cpp.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/4514
  - https://github.com/vllm-project/vllm/issues/9319
  - https://github.com/vllm-project/vllm/pull/33811
example: |
  error: triton_flash_attention.py:200:0: stack frame size (150000) exceeds limit (131056) in function 'attn_fwd'
