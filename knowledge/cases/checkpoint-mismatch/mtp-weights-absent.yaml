title: The multi-token-prediction layer has no weights
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - not initialized from checkpoint.{0,1500}?(?:mtp[._]|\.(?:enorm|hnorm|eh_proj)\.)
  - MTP speculative decoding layer \d+ weights missing
context:
  - mtp|speculative
cause: Speculative decoding with MTP needs the prediction layer. Fine-tuning and quantizing often drop it, or this release does not map its names.
fixes:
  - summary: Remove --speculative-config. Decoding is slower.
    kind: args
    safety: tradeoff
    args:
      --speculative-config: false
    engines: [vllm]
  - summary: Use a checkpoint that keeps the MTP weights; if this one has them, upgrade {{ engine_name }}.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/49856
example: |
  ValueError: Following weights were not initialized from checkpoint: {'model.layers.40.eh_proj.weight', 'model.layers.40.mtp_block.input_layernorm.weight'}
