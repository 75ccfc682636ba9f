title: The Hub token is wrong, expired or malformed
family: access
affected: any
signatures:
  - 'Invalid (?:user token|credentials in Authorization header)'
  - '(?:User )?Access Token \S{1,80} is expired|OAuth token (?:signature verification failed|has expired)'
  - '(?:Illegal|Invalid) header value b?\W{0,2}Bearer'
  - 'LocalTokenNotFoundError|Token is required \(`?token=True'
cause: The token in HF_TOKEN or in the saved login is missing, empty, expired, or has a line break in
  it.
fixes:
  - summary: Set HF_TOKEN to a valid token without a trailing newline, or unset it and log out for a
      public model.
    kind: env
    safety: manual
    command: hf auth login
sources:
  - https://github.com/huggingface/huggingface_hub/blob/v2.8.0/src/huggingface_hub/utils/_http.py
example: |
  huggingface_hub.errors.HfHubHTTPError: 401 Client Error: Unauthorized. Invalid credentials in Authorization header
