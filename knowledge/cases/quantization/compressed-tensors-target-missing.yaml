title: A layer is neither a quantization target nor ignored
family: quantization
affected: any
signatures:
  - 'Unable to find matching target for (?P<layer>[\w.]*)'
cause: >-
  The quantization_config says nothing about {{ layer or "one layer" }}. The engine fuses and renames
  layers, so the targets and the ignore list may miss its names.
fixes:
  - summary: >-
      Add the layer to ignore (if it is unquantized) or to targets in the quantization_config of
      config.json, covering all the parts that are fused into it.
    kind: config
    safety: manual
  - summary: Upgrade {{ engine_name }}, which maps more layer names.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/layers/quantization/compressed_tensors/utils.py
example: |
  ValueError: Unable to find matching target for model.layers.0.mlp.gate_up_proj in the compressed-tensors config.
