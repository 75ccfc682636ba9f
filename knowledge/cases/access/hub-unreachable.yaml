title: The Hub cannot be reached
family: access
affected: any
signatures:
  - 'We couldn.t connect to \W?https?://'
  - '(?:huggingface\.co|hf-mirror\.com|hf\.co)\W{1,3}port=443\W{1,3}(?:Max retries exceeded|Read timed out)'
  - 'Failed to resolve \W?(?:huggingface\.co|hf\.co)'
  - 'error happened while trying to locate the files? on the Hub'
  - 'error sending request for url \(https://huggingface\.co'
  - 'There was a specific connection error when trying to load'
unless:
  - 'CERTIFICATE_VERIFY_FAILED|ProxyError|429 Client Error|public gated repositories|outgoing traffic has
    been disabled|offline mode is enabled'
cause: The model's files are not in the cache, and this machine or container has no working connection
  to the Hub.
fixes:
  - summary: Download the model where there is a network and give its local path; if it is already
      cached, mount the cache and set HF_HUB_OFFLINE=1.
    kind: args
    safety: manual
    command: hf download {{ model }} --local-dir ./model
  - summary: "Or open a route: set HTTPS_PROXY, a mirror in HF_ENDPOINT, or VLLM_USE_MODELSCOPE=true, and
      check the container's DNS."
    kind: env
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/hub.py
  - https://github.com/huggingface/huggingface_hub/blob/v2.8.0/src/huggingface_hub/_snapshot_download.py
example: |
  OSError: We couldn't connect to 'https://hub.example.com' to load the files, and couldn't find them in the cached files.
