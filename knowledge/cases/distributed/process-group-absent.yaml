title: Model code runs before the parallel groups exist
family: distributed
affected: any
signatures:
  - '(?:model parallel|world|pipeline_model parallel) group is not initialized'
  - 'Default process group has not been initialized'
  - 'environment variable (?:RANK|WORLD_SIZE|MASTER_ADDR|MASTER_PORT) expected, but not set'
confidence: possible
cause: A layer or launcher mode needs torch.distributed, and this process has not set it up, or has torn
  it down.
fixes:
  - summary: Create the model through the engine (LLM or the server), in a fresh process; code that
      builds layers itself must first call init_distributed_environment and initialize_model_parallel.
    kind: source
    safety: manual
  - summary: With the external_launcher back end, start the script through torchrun.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/3639
example: |
  AssertionError: tensor model parallel group is not initialized
