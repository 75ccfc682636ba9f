title: Fast download is enabled without hf_transfer
family: dependency
affected: any
signatures:
  - 'hf_transfer\W{0,2} package is not available'
  - 'No module named \W{0,2}hf_transfer'
cause: HF_HUB_ENABLE_HF_TRANSFER=1 is set, and the hf_transfer package is not installed.
fixes:
  - summary: Turn the fast downloader off.
    kind: env
    safety: safe
    command: export HF_HUB_ENABLE_HF_TRANSFER=0
    env:
      HF_HUB_ENABLE_HF_TRANSFER: '0'
  - summary: Or install it.
    kind: package
    safety: risky
    command: pip install hf_transfer
    packages:
      - hf_transfer
example: |
  ValueError: Fast download using 'hf_transfer' is enabled (HF_HUB_ENABLE_HF_TRANSFER=1) but 'hf_transfer' package is not available in your environment.
