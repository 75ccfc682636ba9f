title: The chosen attention back end cannot run this model
family: arguments
affected: any
signatures:
  - 'Selected backend \S+ is not valid for this configuration'
  - '(?:Window|Cross) attention is not supported in the \w+ attention backend'
  - 'requires one of .{0,120}? attention backend'
  - 'Please use Flashinfer backend for models with logits_soft_cap'
cause: The attention back end that is selected lacks something this model or cache needs.
fixes:
  - summary: >-
      Remove --attention-backend and VLLM_ATTENTION_BACKEND, or set them to a back end that the message
      names (such as FLASHINFER or TRITON_ATTN).
    kind: env
    safety: safe
    command: unset VLLM_ATTENTION_BACKEND
    args:
      --attention-backend: false
    env:
      VLLM_ATTENTION_BACKEND:
  - summary: Upgrade {{ engine_name }}, where the back end may support it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/cuda.py
example: |
  ValueError: Selected backend AttentionBackendEnum.FLASHINFER is not valid for this configuration. Reason: ['head_size not supported']
