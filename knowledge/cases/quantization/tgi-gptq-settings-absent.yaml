title: TGI cannot find the GPTQ bit width and group size
family: quantization
engines:
  - tgi
affected: any
signatures:
  - 'weight gptq_(?:bits|groupsize) does not exist'
context:
  - 'gptq_'
cause: Early TGI reads the GPTQ settings from two tensors that only its own quantizer writes.
fixes:
  - summary: Give the checkpoint's settings in GPTQ_BITS and GPTQ_GROUPSIZE.
    kind: env
    safety: safe
    command: export GPTQ_BITS=4 GPTQ_GROUPSIZE=128
  - summary: Upgrade TGI, which reads them from quantize_config.json.
    kind: package
    safety: manual
sources:
  - https://github.com/huggingface/text-generation-inference/pull/648
example: |
  RuntimeError: weight gptq_bits does not exist
