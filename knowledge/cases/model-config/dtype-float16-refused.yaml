title: The model overflows in float16
family: model-config
engines: [vllm]
affected: any
signatures:
  - model type \W{0,3}(?P<type>\w+)\W{0,3} does not support float16
cause: '{{ type }} models overflow in float16, so vLLM refuses that dtype.'
fixes:
  - summary: Use --dtype bfloat16 (compute capability 8.0 or more).
    kind: args
    safety: tradeoff
    command: --dtype bfloat16
    args:
      --dtype: bfloat16
    gives_up: dtype
  - summary: On older GPUs use --dtype float32, with twice the memory.
    kind: args
    safety: tradeoff
    command: --dtype float32
    args:
      --dtype: float32
    gives_up: dtype
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: The model type 'gemma3' does not support float16. Reason: Numerical instability.
