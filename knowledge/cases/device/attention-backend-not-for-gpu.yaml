title: The requested attention back end does not run on this GPU
family: device
affected: any
signatures:
  - 'Selected backend \S{1,60} is not valid for this configuration.{0,200}?compute capability'
  - 'backends? (?:is|are) (?:only )?supported on (?:Blackwell|Hopper|SM ?\d+)'
  - '(?:backend|MLA|MHA) is only supported on (?:Blackwell|Hopper|SM ?\d+)'
  - 'FlashMLA(?: Dense)? is (?:only|not) supported on'
cause: The attention back end that was asked for has no kernels for this GPU.
fixes:
  - summary: Remove --attention-backend and VLLM_ATTENTION_BACKEND, so that the engine picks one that
      fits.
    kind: args
    safety: manual
  - summary: Use the Triton attention back end, at some cost in speed (before vLLM 0.13, through
      VLLM_ATTENTION_BACKEND).
    kind: args
    safety: tradeoff
    command: --attention-backend TRITON_ATTN
    engines:
      - vllm
    args:
      --attention-backend: TRITON_ATTN
  - summary: Use the Triton attention back end, at some cost in speed.
    kind: args
    safety: tradeoff
    command: --attention-backend triton
    engines:
      - sglang
    when: engine == "sglang"
    args:
      --attention-backend: triton
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cuda.py
  - https://github.com/sgl-project/sglang/issues/35080
example: |
  ValueError: Selected backend AttentionBackendEnum.FLASH_ATTN is not valid for this configuration. Reason: ['compute capability not supported']
