title: The launcher started another number of ranks than the layout needs
family: parallelism
affected: any
signatures:
  - 'world_size \(\d+\) is not equal to tensor_model_parallel_size'
  - 'torch world size does not match parallel_config\.world_size'
  - 'tensor parallel group already initialized, but of unexpected size'
  - 'world_size\W{1,3}\d+\W? is not divisible by infer_\w+'
cause: >-
  A process group already exists, from torchrun, a trainer or an earlier engine in this process, and its
  size is not the engine's tensor times pipeline parallel size.
fixes:
  - summary: >-
      Make tensor_parallel_size match the launcher's process count, or start the engine with plain python
      in a process of its own.
    kind: args
    safety: tradeoff
  - summary: Under torchrun, let the launcher own the ranks.
    kind: args
    safety: tradeoff
    command: --distributed-executor-backend external_launcher
    engines:
      - vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.6.4/vllm/distributed/parallel_state.py
example: |
  RuntimeError: world_size (8) is not equal to tensor_model_parallel_size (2) x pipeline_model_parallel_size (1)
