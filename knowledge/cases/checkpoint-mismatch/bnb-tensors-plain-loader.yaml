title: A bitsandbytes checkpoint is read by the ordinary loader
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?[\w.]{1,150}\.(?:absmax|nested_absmax|quant_map|nested_quant_map|quant_state|SCB|weight_format)\b'
cause: The checkpoint was quantized with bitsandbytes, and its extra tensors reached a loader that expects plain weights.
fixes:
  - summary: Select the bitsandbytes loader.
    kind: args
    safety: safe
    command: --quantization bitsandbytes --load-format bitsandbytes
    args:
      --quantization: bitsandbytes
      --load-format: bitsandbytes
  - summary: Merge and save the model in 16 bits, or use an AWQ or GPTQ version.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/11010
  - https://github.com/vllm-project/vllm/issues/11725
example: |
  KeyError: 'layers.4.self_attn.o_proj.weight.absmax'
