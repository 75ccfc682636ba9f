title: A shard named in the index is missing
family: checkpoint-corrupt
affected: any
signatures:
  - 'Weight files referenced in index but missing|shard file\(s\) missing|Missing \d+ (?:weight |shard )?files?.{0,80}?index'
  - '(?:No such file or directory|FileNotFoundError).{0,300}?(?P<shard>[\w-]{1,40}-\d{5}-of-\d{5,6}\.(?:safetensors|bin))'
  - 'does not appear to have (?:a )?files? named.{0,20}?(?P<shard>[\w-]{1,40}-\d{5}-of-\d{5,6}\.(?:safetensors|bin))'
cause: The index names {{ shard | default("shards", true) }}, which the model folder does not hold. The download is incomplete, or the files are links to blobs that are not mounted.
fixes:
  - summary: Re-download the model to get the missing shard files, and compare the folder with model.safetensors.index.json.
    kind: checkpoint
    safety: manual
    operator: {name: restore_files, arguments: {names: ['{{ shard }}']}}
    command: hf download REPO_ID
  - summary: In a container, mount the whole Hugging Face cache and not only the snapshot folder, whose files are symlinks into blobs/.
    kind: other
    safety: manual
  - summary: If the model was saved again with another number of shards, replace the stale index with the one from that save.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/model_loader/weight_utils.py
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/model_loader/weight_utils.py
example: |
  FileNotFoundError: No such file or directory: "/srv/llm/chat-14b/model-00003-of-00006.safetensors"
