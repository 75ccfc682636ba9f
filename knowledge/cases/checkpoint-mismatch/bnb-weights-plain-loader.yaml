title: A bitsandbytes checkpoint's weight has no parameter
family: checkpoint-mismatch
engines: [vllm]
affected: any
signatures:
  - 'KeyError: \W?(?P<tensor>[\w.]{1,120}_proj\.weight)(?![\w.])'
context:
  - 'bnb.4bit|merged.4.?bit|4.?bit.merged'
unless:
  - 'load.format\W{1,14}bitsandbytes'
confidence: possible
cause: The checkpoint seems to be quantized with bitsandbytes. Older vLLM then builds quantized layers but reads the file with the ordinary loader, which finds no parameter for {{ tensor }}.
fixes:
  - summary: Select the bitsandbytes loader.
    kind: args
    safety: safe
    command: --quantization bitsandbytes --load-format bitsandbytes
    args:
      --quantization: bitsandbytes
      --load-format: bitsandbytes
  - summary: Upgrade vLLM, which selects that loader itself, or merge and save the model in 16 bits.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/unslothai/unsloth/issues/1208
example: |
  $ vllm serve acme/chat-7b-bnb-4bit
  KeyError: 'layers.2.self_attn.o_proj.weight'
