title: The connection broke during a download
family: access
affected: any
signatures:
  - 'ChunkedEncodingError|IncompleteRead\(\d+ bytes read'
  - 'peer closed connection without sending complete message body'
  - 'cdn-lfs[\w.-]{0,40}\W{1,3}port=443\W{1,3}(?:Read timed out|Max retries)'
  - 'Error: max retries exceeded: (?:unexpected )?EOF'
confidence: possible
cause: The transfer of a weight file was cut off.
fixes:
  - summary: Download again, which resumes, and then start from the local path.
    kind: other
    safety: manual
  - summary: Allow a slow link more time.
    kind: env
    safety: safe
    command: export HF_HUB_DOWNLOAD_TIMEOUT=120
    env:
      HF_HUB_DOWNLOAD_TIMEOUT: '120'
sources:
  - https://github.com/ollama/ollama/issues/1770
  - https://github.com/huggingface/huggingface_hub/issues/3036
example: |
  requests.exceptions.ChunkedEncodingError: ('Connection broken: IncompleteRead(1048576 bytes read, 4096 more expected)')
