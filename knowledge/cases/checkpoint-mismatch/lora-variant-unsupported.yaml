title: The adapter is no plain LoRA
family: checkpoint-mismatch
affected: any
signatures:
  - 'does not (?:yet )?support (?P<variant>DoRA|LoRA bias)'
  - '(?P<variant>Adapter bias) is not supported'
cause: The adapter was trained with {{ variant }}, and {{ engine_name }} applies plain LoRA matrices only.
fixes:
  - summary: Merge the adapter into its base model with merge_and_unload(), and serve the merged model.
    kind: checkpoint
    safety: manual
  - summary: Train a plain LoRA, with use_dora off and bias set to "none". Editing adapter_config.json alone would change what the adapter computes.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/lora/peft_helper.py
example: |
  ValueError: vLLM does not yet support DoRA.
