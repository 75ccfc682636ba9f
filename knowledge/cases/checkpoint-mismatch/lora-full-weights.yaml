title: The adapter holds full weights beside its LoRA tensors
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - 'is unsupported LoRA weight|only supports modules_to_save being None|Unsupported modules_to_save'
cause: The adapter stores whole tensors such as lm_head or embed_tokens (modules_to_save), which the LoRA loader does not take.
fixes:
  - summary: Merge the adapter into its base model with merge_and_unload() and serve the result.
    kind: checkpoint
    safety: manual
  - summary: Train again without modules_to_save; if those tensors were never trained, remove them from a copy of the adapter.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/9280
  - https://github.com/hiyouga/LlamaFactory/issues/5414
example: |
  ValueError: base_model.model.model.embed_tokens.weight is unsupported LoRA weight
