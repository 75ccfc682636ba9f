title: The Hub limits this address's requests
family: access
affected: any
signatures:
  - '429 Client Error|429 Too Many Requests'
  - 'We had to rate limit your IP'
context:
  - 'huggingface|hf\.co|HfHub'
cause: The Hub refused further requests for now. Anonymous clients, and many replicas behind one
  address, reach the limit first.
fixes:
  - summary: Set HF_TOKEN, which has a higher limit, and retry after a few minutes.
    kind: env
    safety: manual
  - summary: Download once, then use the local path or HF_HUB_OFFLINE=1.
    kind: env
    safety: manual
sources:
  - https://github.com/huggingface/huggingface_hub/issues/3158
example: |
  huggingface_hub.errors.HfHubHTTPError: 429 Client Error: Too Many Requests for url
