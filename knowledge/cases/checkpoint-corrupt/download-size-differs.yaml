title: A downloaded file has the wrong size or hash
family: checkpoint-corrupt
affected: any
signatures:
  - 'Consistency check failed: file should be of size (?P<want>\d+) but has size (?P<got>\d+)'
  - 'FileIntegrityError|integrity check failed, the download may be incomplete'
cause: '{% if want %}The download ended with {{ got }} of {{ want }} bytes.{% else %}The downloaded file does not have the published hash.{% endif %} The connection broke, a mirror served other data, or the disk is full.'
fixes:
  - summary: Check free disk space and re-download the file (force_download=True).
    kind: checkpoint
    safety: manual
    command: hf download REPO_ID --force-download
sources:
  - https://github.com/huggingface/huggingface_hub/blob/v2.8.0/src/huggingface_hub/file_download.py
example: |
  OSError: Consistency check failed: file should be of size 4900000000 but has size 1200000000 (model-00002-of-00004.safetensors).
