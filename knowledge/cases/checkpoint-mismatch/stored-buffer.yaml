title: The checkpoint and the loader disagree about a computed buffer
family: checkpoint-mismatch
affected: any
signatures:
  - (?:KeyError:|no module or parameter named) \W{0,3}(?P<tensor>[\w.]{0,150}(?:rotary_emb\.(?:inv_freq|cos_cached|sin_cached)|position_ids|masked_bias))
  - weight (?P<tensor>[\w.]{1,150}inv_freq) does not exist
context:
  - rotary_emb|position_ids|masked_bias
cause: '{{ tensor }} is computed from the config, not trained. Some transformers versions save it and others do not, and this loader assumes the opposite.'
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, which computes it.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Re-save the model with the transformers version that the engine uses.
    kind: checkpoint
    safety: manual
    operator: {name: align_tensors}
sources:
  - https://github.com/huggingface/text-generation-inference/issues/1460
  - https://github.com/vllm-project/vllm/pull/20534
example: |
  KeyError: 'model.layers.0.self_attn.rotary_emb.cos_cached'
