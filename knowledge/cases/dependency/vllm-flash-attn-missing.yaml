title: vLLM's bundled FlashAttention is not built
family: dependency
engines:
  - vllm
affected: any
signatures:
  - 'vllm_flash_attn requires the CUDA flash attention extensions'
  - 'Error: No module named \W{0,2}vllm\.vllm_flash_attn'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}vllm\.vllm_flash_attn'
cause: The vllm_flash_attn folder is empty or from another commit than the rest of vLLM.
fixes:
  - summary: Reinstall or upgrade vLLM; in a checkout, rebuild so that the binaries match the commit.
    kind: package
    safety: risky
    command: pip install --force-reinstall --no-cache-dir vllm
  - summary: Use another attention back end, which may be slower.
    kind: args
    safety: tradeoff
    command: --attention-backend TRITON_ATTN
    args:
      --attention-backend: TRITON_ATTN
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/vllm_flash_attn/__init__.py
example: |
  ModuleNotFoundError: No module named 'vllm.vllm_flash_attn.layers'
