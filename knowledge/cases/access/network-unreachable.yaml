title: A download finds no network
family: access
affected: any
signatures:
  - 'Temporary failure in name resolution|Name or service not known|NameResolutionError'
  - 'Network is unreachable'
  - 'httpx2?\.Connect(?:Error|Timeout)|requests\.exceptions\.Connect(?:ionError|Timeout)'
  - 'LocalEntryNotFoundError'
unless:
  - '127\.0\.0\.1\W{1,3}port|localhost\W{1,3}port|c10d|gloo'
confidence: possible
generic: true
cause: The engine tried to fetch something at start-up, and the host could not be resolved or reached.
fixes:
  - summary: Download the model beforehand, give its local path, and set HF_HUB_OFFLINE=1.
    kind: args
    safety: manual
  - summary: Or check DNS and the firewall, and set HTTPS_PROXY or a mirror in HF_ENDPOINT.
    kind: env
    safety: manual
sources:
  - https://github.com/huggingface/huggingface_hub/blob/v2.8.0/src/huggingface_hub/_snapshot_download.py
example: |
  httpx.ConnectError: [Errno -3] Temporary failure in name resolution
