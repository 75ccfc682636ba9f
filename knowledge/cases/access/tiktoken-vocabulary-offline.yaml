title: tiktoken cannot download its encoding
family: access
affected: any
signatures:
  - 'openaipublic\.blob\.core\.windows\.net.{0,200}?(?:Max retries|timed out|Failed to resolve|error)'
cause: The tokenizer asks tiktoken for an encoding, which it downloads on first use.
fixes:
  - summary: Fill a cache on a connected machine, copy it over, and name it.
    kind: env
    safety: manual
    command: export TIKTOKEN_CACHE_DIR=/path/to/cache
sources:
  - https://github.com/openai/tiktoken/issues/232
example: |
  requests.exceptions.ConnectionError: HTTPSConnectionPool(host='openaipublic.blob.core.windows.net', port=443): Max retries exceeded with url: /encodings/cl100k_base.tiktoken
