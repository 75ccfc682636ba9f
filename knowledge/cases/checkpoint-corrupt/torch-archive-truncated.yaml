title: A PyTorch .bin file is cut short or damaged
family: checkpoint-corrupt
affected: any
signatures:
  - 'PytorchStreamReader failed (?:reading|locating)|failed finding central directory|pickle data was truncated|unexpected EOF, expected \d+ more bytes|Unable to load weights from pytorch checkpoint'
cause: A .bin or .pt file is an archive whose end is missing or damaged, as after an interrupted download or save.
fixes:
  - summary: Delete the corrupt file and re-download it; compare its size and SHA-256 checksum with the source.
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
sources:
  - https://github.com/CompVis/stable-diffusion/issues/93
example: |
  RuntimeError: PytorchStreamReader failed reading zip archive: failed finding central directory
