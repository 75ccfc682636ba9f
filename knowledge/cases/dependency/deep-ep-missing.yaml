title: The expert-parallel kernels are not installed
family: dependency
affected: any
signatures:
  - 'DeepEP (?:is not installed|kernels not found)'
  - 'Error: No module named \W{0,2}(?:deep_ep|pplx_kernels)'
  - 'pplx_kernels not found'
cause: The chosen all-to-all back end needs DeepEP or pplx-kernels, which are built separately.
fixes:
  - summary: Build and install DeepEP (tools/ep_kernels in vLLM), or use an image that has it.
    kind: package
    safety: risky
  - summary: Drop the DeepEP back end (--all2all-backend, --moe-a2a-backend) and use the slower default.
    kind: args
    safety: tradeoff
    args: {--all2all-backend: false, --moe-a2a-backend: false}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/distributed/device_communicators/all2all.py
example: |
  AssertionError: DeepEP kernels not found. Please follow the guide to install DeepEP kernels.
