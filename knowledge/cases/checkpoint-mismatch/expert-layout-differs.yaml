title: The expert weights are not stored as the MoE layer expects
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?P<tensor>[\w.]{1,150}experts\.(?:w13_weight|w2_weight|w13_bias|w2_bias|gate_up_proj|down_proj))(?:[''"]|$| )'
unless:
  - '(?:pipeline.parallel.size|\bpp.size|-pp)[''":= ]{1,4}[2-9]'
confidence: possible
cause: The loader has no parameter for {{ tensor }}. The experts are fused or left unquantized in a way that this engine version does not expect for the checkpoint's quantization.
fixes:
  - summary: 'Upgrade {{ engine_name }} to the latest release, which maps more expert layouts.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Use the publisher's own checkpoint, or re-save or quantize again with the base model's expert layout; an AWQ or GPTQ MoE may load with --quantization moe_wna16.
    kind: checkpoint
    safety: manual
    operator: {name: align_tensors}
sources:
  - https://github.com/sgl-project/sglang/issues/19644
  - https://github.com/vllm-project/vllm/issues/40358
example: |
  KeyError: 'model.layers.2.mlp.experts.w13_weight'
