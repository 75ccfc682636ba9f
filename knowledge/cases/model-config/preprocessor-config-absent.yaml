title: A multimodal model has no preprocessor_config.json
family: model-config
affected: any
signatures:
  - does not appear to have a file named (?:video_)?(?:pre)?processor_config\.json
  - Can.t load (?:image processor|video processor|feature extractor|processor) for
  - Unrecognized processing class in
cause: The folder lacks the processor files, which fine-tuning and quantizing often leave out.
fixes:
  - summary: Copy preprocessor_config.json from the base model into the folder, with processor_config.json and video_preprocessor_config.json if it has them.
    kind: config
    safety: manual
    operator: {name: borrow_file, arguments: {name: preprocessor_config.json}}
    command: hf download BASE_MODEL --include "*processor_config.json" --local-dir MODEL_DIR
  - summary: 'Or save the processor with the model: AutoProcessor.from_pretrained(base).save_pretrained(folder).'
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/6934
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/image_processing_base.py
example: |
  OSError: /srv/llm/vl-tuned does not appear to have a file named preprocessor_config.json.
