title: The engine and the checkpoint disagree on which layers are quantized
family: quantization
affected: any
signatures:
  - '\W\w{0,20}(?:Parallel|Replicated)Linear\W object has no attribute \W(?:data|weight|qweight|weight_scale\w{0,4})\W'
  - 'no module or parameter named \W[\w.]+\.weight\W.{0,300}available parameters.{0,400}\.(?:weight_packed|qweight)'
confidence: possible
cause: >-
  A linear layer lacks the tensor that is asked of it. It was built quantized where the code expects plain
  weights, or the reverse, because this release handles the quantization or its ignore list wrongly for
  this model.
fixes:
  - summary: Add the layer to the ignore list in config.json's quantization_config, under the engine's name for it, if the checkpoint stores it unquantized.
    kind: config
    safety: manual
  - summary: 'Serve another checkpoint: the unquantized one, or one that leaves this layer unquantized.'
    kind: other-model
    safety: manual
  - summary: Upgrade {{ engine_name }}, and remove --quantization so that the method is detected.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/pull/52651
example: |
  AttributeError: 'QKVParallelLinear' object has no attribute 'weight'
