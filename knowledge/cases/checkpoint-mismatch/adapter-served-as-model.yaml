title: The checkpoint still holds unmerged LoRA tensors
family: checkpoint-mismatch
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?:base_model\b|[\w.]{1,150}\.(?:lora_[AB]|base_layer)\b)'
cause: "The tensors carry PEFT's names (base_model, lora_A, base_layer): this is an adapter, or a model saved with its adapter still attached."
fixes:
  - summary: Merge the adapter into its base model with merge_and_unload(), save the result to an empty folder and serve that.
    kind: checkpoint
    safety: manual
    operator: {name: merge_adapter}
  - summary: Serve the base model and load the adapter as a LoRA.
    kind: args
    safety: manual
    command: --enable-lora {{ "--lora-paths" if engine == "sglang" else "--lora-modules" }} NAME=ADAPTER_DIR
sources:
  - https://github.com/vllm-project/vllm/issues/1625
example: |
  KeyError: 'base_model.model.model.layers.2.mlp.up_proj.lora_B.weight'
