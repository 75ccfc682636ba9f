title: Ordinary decoder layers are absent from the files that were read
family: checkpoint-corrupt
engines: [vllm, sglang]
affected: any
signatures:
  - 'weights were not initialized from checkpoint.{0,1500}?layers\.\d+\.(?:input_layernorm|post_attention_layernorm)\.weight'
unless:
  - 'mtp_block|eh_proj'
cause: Whole decoder layers got no tensors. Usually some shards are missing from an incomplete download; if every layer is listed, the tensors carry another name prefix.
fixes:
  - summary: Compare the folder with model.safetensors.index.json and re-download every missing shard.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID
  - summary: If all shards are present, check that architectures in config.json matches the saved class, then re-save the model or rename the tensor prefix.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/OpenGVLab/InternVL/issues/1232
  - https://github.com/vllm-project/vllm/issues/11802
example: |
  ValueError: Following weights were not initialized from checkpoint: {'model.layers.30.mlp.down_proj.weight', 'model.layers.31.input_layernorm.weight'}
