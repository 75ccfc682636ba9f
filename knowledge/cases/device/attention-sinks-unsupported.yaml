title: The attention back end has no sinks on this GPU
family: device
affected: any
signatures:
  - 'Sinks are only supported in FlashAttention 3'
  - 'does not support attention sinks'
  - '(?:Error|Exception): .{0,600}?(?:sink setting|attention sinks?) not supported'
cause: The model (gpt-oss, for one) uses attention sinks, which FlashAttention offers only on Hopper and
  FlashInfer only on data-centre Blackwell.
fixes:
  - summary: Use Triton attention, which has sinks on every GPU. In vLLM 0.10, set
      VLLM_ATTENTION_BACKEND=TRITON_ATTN_VLLM_V1.
    kind: args
    safety: tradeoff
    command: --attention-backend TRITON_ATTN
    engines:
      - vllm
    args:
      --attention-backend: TRITON_ATTN
  - summary: Use Triton attention, which has sinks on every GPU.
    kind: args
    safety: tradeoff
    command: --attention-backend triton
    engines:
      - sglang
    when: engine == "sglang"
    args:
      --attention-backend: triton
  - summary: Upgrade {{ engine_name }}, and leave the choice of back end to it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/22331
  - https://github.com/vllm-project/vllm/issues/40153
  - https://github.com/vllm-project/vllm/issues/30919
example: |
  AssertionError: Sinks are only supported in FlashAttention 3
