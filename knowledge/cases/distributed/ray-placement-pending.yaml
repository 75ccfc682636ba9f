title: Ray cannot reserve the GPUs
family: distributed
affected: any
signatures:
  - 'Waiting for creating a placement group of specs'
  - 'Cannot provide a placement group'
  - 'No available node types can fulfill resource request'
  - 'Not enough resources to allocate \d+ (?:placement groups|DP ranks)'
unless:
  - 'Loading (?:model weights|safetensors)|Starting to load model'
confidence: possible
cause: 'Ray does not have the GPUs free that the engine asks for: a node has not joined, or another actor
  or an earlier run holds them.'
fixes:
  - summary: Check ray status. Join the missing nodes with their own VLLM_HOST_IP, restart a stale
      cluster with ray stop, and do not reserve GPUs (num_gpus) for the actor that creates the engine.
    kind: other
    safety: manual
  - summary: Lower {{ flag("tp") }} to the free GPUs, or on one machine use
      --distributed-executor-backend mp.
    kind: args
    safety: manual
    operator: {name: lay_out_again}
sources:
  - https://github.com/vllm-project/vllm/issues/13909
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/executor/ray_utils.py
example: |
  ValueError: Cannot provide a placement group of placement_group_specs=[{'GPU': 1.0}, {'GPU': 1.0}] within 1800 seconds.
