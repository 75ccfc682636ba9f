title: A hybrid model's config does not list its layer kinds
family: model-config
engines: [vllm]
affected: any
signatures:
  - hybrid without a layers_block_type
cause: vLLM must know which layers are attention and which are state-space, and the config has no such list.
fixes:
  - summary: Upgrade vLLM to the latest release, together with transformers.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Restore layer_types or layers_block_type in config.json from the original model.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [layer_types, layers_block_type]}}
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: The model is an hybrid without a layers_block_type or an attn_type_list
