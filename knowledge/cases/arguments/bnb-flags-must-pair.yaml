title: bitsandbytes needs both of its flags
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'BitsAndBytes (?:quantization|load format) and QLoRA adapter only support'
cause: In this release the bitsandbytes method and its load format must be named together.
fixes:
  - summary: Give both flags.
    kind: args
    safety: safe
    command: --quantization bitsandbytes --load-format bitsandbytes
    args:
      --quantization: bitsandbytes
      --load-format: bitsandbytes
sources:
  - https://github.com/vllm-project/vllm/blob/v0.6.4/vllm/engine/arg_utils.py
example: |
  ValueError: BitsAndBytes quantization and QLoRA adapter only support 'bitsandbytes' load format, but got auto
