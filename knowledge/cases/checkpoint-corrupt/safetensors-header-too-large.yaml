title: A safetensors file is a Git LFS pointer or another kind of file
family: checkpoint-corrupt
affected: any
signatures:
  - 'HeaderTooLarge|deserializing header:? header too large'
cause: The first eight bytes of a shard are not a header length. Usually the repository was cloned without Git LFS, so the file is a text pointer of about 130 bytes; a saved error page does the same.
fixes:
  - summary: 'Fetch the real weights: run git lfs pull in the clone, or re-download the model.'
    kind: checkpoint
    safety: manual
    command: git lfs install && git lfs pull
  - summary: If the files have their full size, compare their SHA-256 checksums with the source and download the corrupt shard again.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
sources:
  - https://github.com/turboderp/exllama/issues/242
  - https://github.com/meta-llama/llama/issues/959
example: |
  safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge
