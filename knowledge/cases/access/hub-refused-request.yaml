title: The Hub refuses the request
family: access
affected: any
signatures:
  - '40[13] Client Error|\b40[13] (?:Unauthorized|Forbidden)'
  - 'HfHubHTTPError'
context:
  - 'huggingface|hf\.co|HfHub|hf-mirror'
confidence: possible
generic: true
cause: The Hub or its mirror answered with an error. For 401 and 403, the model is gated or private, or
  the token is wrong.
fixes:
  - summary: Set HF_TOKEN to a valid token of an account that has access to the model.
    kind: env
    safety: manual
    command: hf auth login
  - summary: Check HF_ENDPOINT and retry, or use a local copy.
    kind: args
    safety: manual
sources:
  - https://github.com/huggingface/huggingface_hub/blob/v2.8.0/src/huggingface_hub/utils/_http.py
example: |
  huggingface_hub.errors.HfHubHTTPError: 401 Client Error: Unauthorized for url
