title: The head node's name does not resolve
family: distributed
affected: any
signatures:
  - 'network addresses of \((?P<host>[^,()]{1,90}), ?\d+\) cannot be retrieved'
unless:
  - 'startup complete|fired up and ready|Loading (?:model weights|safetensors)|Load weight begin'
confidence: possible
cause: The ranks are to meet at {{ host }}, and this node cannot resolve that name.
fixes:
  - summary: Add the name to /etc/hosts, or give a numeric address (VLLM_HOST_IP, --dist-init-addr,
      MASTER_ADDR). On Kubernetes, publish the headless service's addresses before the pods are ready.
    kind: env
    safety: manual
  - summary: With Ray's __internal_head__, upgrade vLLM and Ray.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/570
  - https://github.com/hpcaitech/Open-Sora/issues/315
example: |
  RuntimeError: The IPv4 network addresses of (head-0, 5000) cannot be retrieved (gai error: -2 - Name or service not known).
