title: The checkpoint uses the tensor names of transformers 4.52
family: checkpoint-mismatch
affected: any
signatures:
  - '(?:KeyError:|no module or parameter named) [''"]?(?:model\.)?(?:language_model\.(?:embed_tokens|layers|norm)|model\.visual|model\.vision_tower)\b'
  - 'no module or parameter named [''"`]?model[''"`]? in \w+ForConditionalGeneration'
unless:
  - '\.(?:qweight|qzeros|g_idx|absmax|weight_scale|weight_packed)'
cause: transformers 4.52 moved the parts of multimodal models to model.language_model.* and model.visual.*. This checkpoint was saved that way, and this engine version does not map the new names.
fixes:
  - summary: 'Upgrade {{ engine_name }} to a release that maps the new names.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Re-save the model with transformers==4.51.3, or rename the tensor keys in a copy to the base model's layout.
    kind: checkpoint
    safety: manual
    operator: {name: align_tensors}
sources:
  - https://github.com/hiyouga/LlamaFactory/issues/8254
example: |
  KeyError: 'language_model.layers.0.input_layernorm.weight'
