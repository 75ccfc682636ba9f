title: config.json has no model_type
family: model-config
affected: any
signatures:
  - Should have a \W{0,3}model_type\W{0,3} key
  - Could not determine model type for
cause: transformers found no model_type. config.json lacks the key, or the path has no config.json at all.
fixes:
  - summary: Point the model path at the folder with the full Hugging Face model, and add model_type to its config.json or restore the base model's file.
    kind: config
    safety: manual
    operator: {name: restore_config, arguments: {keys: [model_type, architectures]}}
  - summary: For a checkpoint in Mistral's format (params.json), pass --config-format mistral --load-format mistral --tokenizer-mode mistral. Convert other native formats, and merge adapters first.
    kind: args
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/models/auto/configuration_auto.py
  - https://github.com/gpustack/gpustack/issues/1804
example: |
  ValueError: Unrecognized model in /srv/llm/export. Should have a `model_type` key in its config.json.
