title: The Xet downloader fails
family: access
affected: any
signatures:
  - 'CAS (?:service|Client) error'
  - '(?:cas-server|cas-bridge|transfer)\.xethub\.hf\.co.{0,300}(?:error|timed out|Max retries)'
  - 'Data processing error: (?:File reconstruction|MerkleDB|I/O)'
unless:
  - 'No space left on device|Permission denied|Disk quota'
cause: The Hub serves large files through Xet, from other hosts than its own, and that transfer failed.
  Proxies, mirrors and firewalls often block it.
fixes:
  - summary: Download over plain HTTP.
    kind: env
    safety: safe
    command: export HF_HUB_DISABLE_XET=1
    env:
      HF_HUB_DISABLE_XET: '1'
  - summary: Upgrade hf_xet, and allow the xethub.hf.co hosts in the firewall.
    kind: package
    safety: risky
    command: pip install -U hf_xet
sources:
  - https://github.com/vllm-project/vllm/pull/18701
  - https://github.com/huggingface/xet-core/issues/581
example: |
  RuntimeError: Data processing error: CAS service error : ReqwestMiddleware Error: Request failed after 5 retries
