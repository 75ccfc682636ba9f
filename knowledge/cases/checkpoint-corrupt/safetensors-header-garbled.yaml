title: A safetensors header cannot be parsed
family: checkpoint-corrupt
affected: any
signatures:
  - 'InvalidHeader(?:Deserialization|Start)?\b|deserializing header:? invalid (?:JSON|UTF-8) in header'
unless:
  - 'unknown variant'
cause: A shard's header is not valid JSON. The file is corrupt, or was written from an empty state dict.
fixes:
  - summary: Re-download the shard and compare its SHA-256 checksum with the source; if you trained the model, save it again.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
  - summary: 'If the checksum is right, upgrade safetensors: old releases report a data type they do not know, such as FP8, in the same words.'
    kind: package
    safety: risky
    command: pip install -U safetensors
example: |
  safetensors_rust.SafetensorError: Error while deserializing header: InvalidHeaderDeserialization
