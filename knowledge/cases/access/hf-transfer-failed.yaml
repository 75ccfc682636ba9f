title: The fast downloader gives up
family: access
affected: any
signatures:
  - 'error occurred while downloading using \W?hf_transfer'
  - 'Failed too many failures in parallel'
cause: hf_transfer opens many connections, does not resume, and fails on slow links and behind proxies.
fixes:
  - summary: Use the ordinary downloader.
    kind: env
    safety: safe
    command: export HF_HUB_ENABLE_HF_TRANSFER=0
    env:
      HF_HUB_ENABLE_HF_TRANSFER: '0'
sources:
  - https://github.com/huggingface/text-generation-inference/issues/425
example: |
  RuntimeError: An error occurred while downloading using `hf_transfer`. Consider disabling HF_HUB_ENABLE_HF_TRANSFER for better error handling.
