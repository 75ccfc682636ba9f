title: The KV transfer library is not installed
family: dependency
affected: any
signatures:
  - 'Error: (?P<name>NIXL) is not available'
  - 'Please install (?P<name>mooncake|NIXL)\b'
  - 'Error: No module named \W{0,2}(?P<name>nixl|mooncake|lmcache)'
cause: The KV connector needs {{ name }}, which is not installed or does not load.
fixes:
  - summary: Install it, in the build for your CUDA version.
    kind: package
    safety: risky
    command: pip install {{ "mooncake-transfer-engine" if name | lower == "mooncake" else name | lower }}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/distributed/nixl_utils.py
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/distributed/kv_transfer/kv_connector/v1/mooncake/store/worker.py
example: |
  RuntimeError: NIXL is not available
