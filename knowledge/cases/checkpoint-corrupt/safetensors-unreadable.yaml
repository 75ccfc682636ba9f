title: A safetensors file cannot be read
family: checkpoint-corrupt
affected: any
signatures:
  - 'Error while deserializing header|SafetensorError'
unless:
  - 'No such (?:file|device)|Permission denied|No space left|while serializing|does not contain tensor'
confidence: possible
generic: true
cause: The safetensors library rejected a shard, which usually means that the file is damaged.
fixes:
  - summary: Compare the shards' SHA-256 checksums with the source and re-download those that differ.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
example: |
  safetensors_rust.SafetensorError: Error while deserializing header: invalid offset for tensor `model.norm.weight`
