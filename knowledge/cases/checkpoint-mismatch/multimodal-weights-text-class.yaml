title: Multimodal weights are loaded into a text-only class
family: checkpoint-mismatch
affected: any
signatures:
  - 'no module or parameter named [''"`]?(?P<part>language_model|vision_tower|vision_model|visual|multi_modal_projector|vision_encoder|audio_tower|mm_\w+)[''"`]? in (?P<cls>(?!Transformers)\w+ForCausalLM)'
  - 'KeyError: [''"`]?(?:model\.)?(?P<part>vision_tower|mm_projector|vision_encoder)\.'
cause: The checkpoint holds {{ part }} tensors, but the model was built as {{ cls | default("a text-only class", true) }}. Fine-tuning tools often write the wrong architectures entry.
fixes:
  - summary: Restore the base model's config.json, whose architectures entry names the multimodal class (ending in ForConditionalGeneration), or re-save only the text model.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [architectures]}}
  - summary: 'Upgrade {{ engine_name }} to a release that supports the multimodal model.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
sources:
  - https://github.com/vllm-project/vllm/issues/15031
  - https://github.com/unslothai/unsloth/issues/2274
example: |
  ValueError: There is no module or parameter named 'vision_tower' in Gemma3ForCausalLM
