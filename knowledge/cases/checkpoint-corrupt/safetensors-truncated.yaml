title: A safetensors shard is not as long as its header says
family: checkpoint-corrupt
affected: any
signatures:
  - 'MetadataIncompleteBuffer|incomplete metadata,? file not fully covered'
cause: A shard's size differs from what its header declares, so its download, copy or save was incomplete. A full disk is a common reason.
fixes:
  - summary: Check free disk space, then delete the incomplete shard and re-download it; compare sizes and SHA-256 checksums with the source.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
  - summary: If you made the checkpoint, save or copy it again and let the writer finish before serving.
    kind: checkpoint
    safety: manual
example: |
  safetensors._safetensors_rust.SafetensorError: Error while deserializing header: incomplete metadata, file not fully covered
