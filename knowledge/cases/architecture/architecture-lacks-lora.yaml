title: The engine's class for this model has no LoRA support
family: architecture
engines: [vllm]
affected: any
signatures:
  - '(?P<arch>\w{1,80}) does not support LoRA(?: yet|, but LoRA is enabled)'
cause: This release implements {{ arch }} without LoRA layers.
fixes:
  - summary: Upgrade vLLM to the latest release, which has LoRA for more models.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Merge the adapter into the base model (merge_and_unload) and serve that without --enable-lora.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/worker/lora_model_runner_mixin.py
example: |
  ValueError: BloomForCausalLM does not support LoRA yet.
