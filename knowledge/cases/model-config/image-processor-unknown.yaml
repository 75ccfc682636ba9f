title: preprocessor_config.json names an unknown processor
family: model-config
affected: any
signatures:
  - Unrecognized (?:image processor|video processor|feature extractor) in
cause: The processor type in preprocessor_config.json is absent or unknown to this transformers. Early Qwen2.5-VL files name a class that was removed.
fixes:
  - summary: Re-download preprocessor_config.json from the base model, or correct image_processor_type in it (Qwen2VLImageProcessor for Qwen2.5-VL).
    kind: config
    safety: manual
    operator: {name: restore_files, arguments: {names: [preprocessor_config.json]}}
  - summary: Upgrade transformers, together with {{ engine_name }}.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/unslothai/unsloth/issues/1747
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/models/auto/image_processing_auto.py
example: |
  ValueError: Unrecognized image processor in /srv/llm/vl. Should have a `image_processor_type` key
