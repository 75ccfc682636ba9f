title: --quantization was given for weights that are not quantized
family: quantization
affected: any
signatures:
  - 'Cannot find the config file for (?P<method>[\w-]+)'
  - 'Cannot load \W?(?P<method>[\w-]+)\W?(?:-quantized)? weight.{0,40}make sure the model is already quantized'
cause: >-
  The {{ method }} option loads weights that were quantized beforehand. It does not quantize, and this
  checkpoint has no {{ method }} data.
fixes:
  - summary: Remove {{ flag("quantization") }} and serve the weights as they are.
    kind: args
    safety: safe
    args:
      '{{ flag("quantization") }}': false
  - summary: >-
      Serve a checkpoint that is already quantized with {{ method }} (it has quantization_config in
      config.json), or quantize the model first.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/weight_utils.py
  - https://github.com/huggingface/text-generation-inference/blob/v3.3.7/server/text_generation_server/layers/exl2.py
example: |
  ValueError: Cannot find the config file for awq
