title: The quantization method has no MoE implementation
family: quantization
affected: any
signatures:
  - 'assert self\.quant_method is not None'
  - 'GPTQ Method does not support MoE'
  - 'BitsAndBytes 8bit models with FusedMoE'
  - 'MoE Model \w+ does not support BitsAndBytes'
cause: >-
  The method quantizes plain linear layers only, and this release has no kernel of it for the model's
  fused experts.
fixes:
  - summary: >-
      Upgrade {{ engine_name }}, which covers more methods for MoE models, and remove --quantization so
      that it can pick the Marlin or moe_wna16 kernel.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: 'Serve another checkpoint of the model: FP8, compressed-tensors W4A16, AWQ or unquantized.'
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/16713
  - https://github.com/vllm-project/vllm/issues/6278
example: |2
    File "vllm/model_executor/layers/fused_moe/layer.py", line 480, in __init__
      assert self.quant_method is not None
  AssertionError
