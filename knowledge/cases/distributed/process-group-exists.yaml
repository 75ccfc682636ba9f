title: The process already belongs to a parallel group
family: distributed
affected: any
signatures:
  - '(?:model|data) parallel group (?:is )?already initialized'
  - 'trying to initialize the default process group twice'
  - 'torch\.distributed is already initialized but the torch world size'
  - 'world group already initialized with a different world size'
cause: A second engine was created in one process, or the process was started by a launcher that had
  already set up torch.distributed.
fixes:
  - summary: Run each engine in its own process, or restart the notebook's kernel; to reuse a process,
      delete the engine and call destroy_model_parallel() first.
    kind: source
    safety: manual
  - summary: Upgrade {{ engine_name }}, and under torchrun pass
      distributed_executor_backend="external_launcher".
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/1676
  - https://github.com/vllm-project/vllm/pull/1701
example: |
  AssertionError: tensor model parallel group is already initialized
