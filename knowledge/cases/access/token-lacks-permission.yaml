title: The token may not read gated repositories
family: access
affected: any
signatures:
  - 'enable access to public gated repositories in your fine-grained token'
  - 'Make sure your token has the correct permissions'
cause: The Hub accepted the token, and its permissions do not cover this repository.
fixes:
  - summary: In the token's settings, allow read access to public gated repositories, or set HF_TOKEN to
      a read token.
    kind: env
    safety: manual
sources:
  - https://github.com/huggingface/huggingface_hub/blob/v2.8.0/src/huggingface_hub/utils/_http.py
example: |
  huggingface_hub.errors.HfHubHTTPError: 403 Forbidden: Please enable access to public gated repositories in your fine-grained token settings to view this repository.
