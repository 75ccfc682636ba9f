title: The ranks run different NCCL versions or settings
family: distributed
affected: any
signatures:
  - 'Mismatched NCCL version detected'
  - 'Message truncated ?: received \d+ bytes instead of \d+'
  - 'wrong magic \w+ != \w+'
cause: The ranks do not speak the same protocol, because their NCCL versions or NCCL variables differ.
fixes:
  - summary: Use the same image, NCCL version and NCCL_* variables on every node, and set
      NCCL_SOCKET_IFNAME on each.
    kind: package
    safety: manual
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/init.cc
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/bootstrap.cc
example: |
  ncclInternalError: Internal check failed. Last error: Message truncated : received 1024 bytes instead of 256
