title: A quantized V cache needs flash attention
family: arguments
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - '(?:V cache quantization|quantized V cache).{0,40}requires? flash.att'
cause: >-
  llama.cpp can quantize the V cache only with flash attention, which is off or unavailable for this model
  and device.
fixes:
  - summary: Turn flash attention on.
    kind: args
    safety: safe
    command: --flash-attn on
    args:
      --flash-attn: on
  - summary: Keep the V cache in f16; it takes more memory.
    kind: args
    safety: tradeoff
    command: --cache-type-v f16
    args:
      --cache-type-v: f16
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-context.cpp
example: |
  llama_init_from_model: V cache quantization requires flash_attn
