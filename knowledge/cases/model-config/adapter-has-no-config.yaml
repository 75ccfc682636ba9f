title: A LoRA adapter was given as the model
family: model-config
affected: any
signatures:
  - does not appear to have a file named \W{0,3}config\.json
  - No supported config format found
  - Could not detect config format
  - Should have a \W{0,3}model_type\W{0,3} key
context:
  - adapter_config\.json|adapter_model|(?:lora|adapter)[\w/.-]{0,60}\W{0,3} does not appear|(?:found|model) in \S{0,200}(?:lora|adapter)
cause: The folder holds only an adapter (adapter_config.json), with no config.json or base weights.
fixes:
  - summary: Serve the base model and add the adapter.
    kind: args
    safety: manual
    command: '{{ "--lora-paths" if engine == "sglang" else "--enable-lora --lora-modules" }} NAME=ADAPTER_PATH'
  - summary: Merge the adapter into the base model with merge_and_unload, and serve the saved folder with its config.json.
    kind: checkpoint
    safety: manual
    operator: {name: merge_adapter}
sources:
  - https://github.com/vllm-project/vllm/issues/4416
  - https://github.com/unslothai/unsloth/issues/1191
example: |
  ValueError: No supported config format found in /srv/llm/support-lora
