title: The engine does not know the model as multimodal
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - limit.mm.per.prompt\W{0,3} is only supported for multimodal models
  - No processor registered for architecture
cause: The engine has no multimodal class for this model's architecture, so it treats it as a text model.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, which may have the multimodal class.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Use the checkpoint format that the engine supports and check architectures in config.json against the original model (--hf-overrides can set it). For a text model, remove --limit-mm-per-prompt.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/17634
  - https://github.com/hiyouga/LlamaFactory/issues/8561
example: |
  ValueError: `limit_mm_per_prompt` is only supported for multimodal models.
