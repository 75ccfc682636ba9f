title: The shard index is not valid
family: checkpoint-corrupt
affected: any
signatures:
  - 'KeyError: [''"`]?weight_map'
  - '(?:filter_duplicate_safetensors_files|get_checkpoint_shard_files).{0,900}?JSONDecodeError'
cause: model.safetensors.index.json is empty, cut short or has no weight_map, so the loader cannot tell which shards to read.
fixes:
  - summary: Re-download model.safetensors.index.json, or save the model again.
    kind: checkpoint
    safety: manual
    operator: {name: rebuild_index}
    command: hf download REPO_ID model.safetensors.index.json --force-download
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/weight_utils.py
example: |
  KeyError: 'weight_map'
