title: TGI cannot use this quantization for the model
family: quantization
engines:
  - tgi
affected: any
signatures:
  - 'quantization is not supported for AutoModel'
  - 'Quantization \W?\w+\W? is not implemented yet'
cause: TGI implements quantization only in its own model classes, and only for certain methods.
fixes:
  - summary: Remove --quantize, or use --quantize bitsandbytes or eetq on the unquantized checkpoint.
    kind: args
    safety: tradeoff
  - summary: Upgrade TGI to an image with native support for the model.
    kind: package
    safety: manual
sources:
  - https://github.com/huggingface/text-generation-inference/blob/v3.3.7/server/text_generation_server/models/custom_modeling/mpt_modeling.py
example: |
  ValueError: gptq quantization is not supported for AutoModel
