title: A safetensors shard is empty or ends inside its header
family: checkpoint-corrupt
affected: any
signatures:
  - 'HeaderTooSmall|InvalidHeaderLength|deserializing header:? (?:header too small|invalid header length)'
cause: 'A shard is empty or ends before its header does: the download or save stopped at the very start.'
fixes:
  - summary: Delete the empty or truncated shard and re-download it, after checking free disk space.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
  - summary: If you made the checkpoint, save it again.
    kind: checkpoint
    safety: manual
example: |
  safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooSmall
