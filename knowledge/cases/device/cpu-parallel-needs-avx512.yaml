title: Tensor parallelism on a CPU build without AVX-512
family: device
engines:
  - vllm
affected: any
signatures:
  - '_OpNamespace\W{1,4}_C\W{0,2} object has no attribute \W{0,2}init_shm_manager'
cause: The shared-memory all-reduce of the CPU back end is compiled only for AVX-512.
fixes:
  - summary: Upgrade vLLM to 0.9.0 or later, which falls back on torch.distributed.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Run a single rank.
    kind: args
    safety: tradeoff
    command: --tensor-parallel-size 1
    args:
      --tensor-parallel-size: '1'
    gives_up: gpus
sources:
  - https://github.com/vllm-project/vllm/issues/16800
  - https://github.com/vllm-project/vllm/pull/17252
example: |
  AttributeError: '_OpNamespace' '_C' object has no attribute 'init_shm_manager'
