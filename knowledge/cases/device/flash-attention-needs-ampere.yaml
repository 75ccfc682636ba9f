title: FlashAttention on a GPU older than Ampere
family: device
affected: any
signatures:
  - 'FlashAttention (?:only supports|is only supported on) Ampere GPUs or newer'
  - 'Expected is_sm(?:90|8x|80) \|\| is_sm'
  - '(?:Error|Exception): .{0,80}FA2 is only supported on devices with compute capability >= ?8'
  - 'Error: Unsupported FA version: None'
cause: FlashAttention 2 needs compute capability 8.0, and it was chosen on an older GPU such as a T4,
  V100 or RTX 20.
fixes:
  - summary: 'Use a back end without FlashAttention: TRITON_ATTN, or in older releases VLLM_ATTENTION_BACKEND=XFORMERS
      with VLLM_USE_V1=0.'
    kind: args
    safety: tradeoff
    command: --attention-backend TRITON_ATTN
    engines:
      - vllm
    args:
      --attention-backend: TRITON_ATTN
  - summary: Use the Triton attention back end.
    kind: args
    safety: tradeoff
    command: --attention-backend triton
    engines:
      - sglang
    when: engine == "sglang"
    args:
      --attention-backend: triton
  - summary: Use an Ampere or newer GPU. If a model's own code picks FlashAttention, uninstall
      flash-attn (in TGI, set USE_FLASH_ATTENTION=false).
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/8189
  - https://github.com/Dao-AILab/flash-attention/issues/762
example: |
  RuntimeError: FlashAttention only supports Ampere GPUs or newer.
