title: --flash-attn now takes a value
family: arguments
engines:
  - llama.cpp
affected: any
signatures:
  - 'unk\w{2,4}n value for --flash-attn'
  - 'argument \W(?:--flash-attn|-fa)\W: expected value'
context:
  - 'error'
cause: >-
  Since late August 2025, --flash-attn (-fa) takes on, off or auto, so a bare flag swallows the next word.
fixes:
  - summary: Write --flash-attn on, or remove the flag, as auto is the default.
    kind: args
    safety: safe
    command: --flash-attn on
    args:
      --flash-attn: on
sources:
  - https://github.com/mostlygeek/llama-swap/issues/283
  - https://github.com/defilantech/LLMKube/issues/147
example: |
  error while handling argument "-fa": error: unknown value for --flash-attn: '--jinja'
