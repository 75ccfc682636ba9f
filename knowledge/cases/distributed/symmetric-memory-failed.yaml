title: torch's symmetric memory cannot be set up between the GPUs
family: distributed
affected: any
signatures:
  - 'CUDA driver error: (?:invalid (?:device ordinal|argument)|the operation cannot be performed in the present
    state|system not yet|operation not)'
  - 'CUDASymmetricMemory\w{0,20}\W.{0,200}(?:error|failed|overlapping devices)'
context:
  - 'symm_?mem|SymmetricMemory|invalid device ordinal'
cause: The all-reduce over symmetric memory, on by default since vLLM 0.11, needs multicast or peer
  mappings that this machine does not grant.
fixes:
  - summary: Turn it off; NCCL takes over, a little slower.
    kind: env
    safety: tradeoff
    command: export VLLM_ALLREDUCE_USE_SYMM_MEM=0
    env:
      VLLM_ALLREDUCE_USE_SYMM_MEM: '0'
  - summary: Update the driver, and on an NVSwitch machine restart Fabric Manager.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/26525
  - https://github.com/vllm-project/vllm/issues/25937
example: |2
      handle = torch_symm_mem.rendezvous(self.buffer, self.group.group_name)
  RuntimeError: CUDA driver error: invalid device ordinal
