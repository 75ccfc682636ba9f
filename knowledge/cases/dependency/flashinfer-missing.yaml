title: FlashInfer is needed and not installed
family: dependency
affected: any
signatures:
  - 'Error: No module named \W{0,2}flashinfer\W{0,2}(?: |$)'
  - 'FlashInfer (?:backend )?is (?:not available\. Please install|required for)'
  - 'Please (?:use|install) flashinfer (?:backend )?for models with logits_soft_cap'
  - 'name \W?Batch\w+KVCacheWrapper\W? is not defined'
cause: The chosen back end or this model needs FlashInfer, which is not installed.
fixes:
  - summary: Install FlashInfer in the version that the engine pins; old vLLM also needs
      VLLM_ATTENTION_BACKEND=FLASHINFER for Gemma 2.
    kind: package
    safety: risky
    command: pip install flashinfer-python
  - summary: Use other back ends, which may be slower.
    kind: args
    safety: tradeoff
    command: --attention-backend triton --sampling-backend pytorch
    engines:
      - sglang
    args:
      --attention-backend: triton
      --sampling-backend: pytorch
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/flashinfer.py
  - https://github.com/vllm-project/vllm/pull/26443
example: |
  ModuleNotFoundError: No module named 'flashinfer'
