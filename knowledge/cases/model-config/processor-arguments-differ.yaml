title: The processor's arguments do not fit this transformers
family: model-config
affected: any
signatures:
  - Processor\.\w{0,2}init\w{0,2}\(\) got multiple values for argument
  - Received a \w+ for argument \W{0,3}\w+\W{0,3} but a \w+ was expected
confidence: possible
cause: The model's processor code or files were written for another transformers version, whose processors take other arguments.
fixes:
  - summary: Upgrade transformers, or pin transformers to the version that the model card names.
    kind: package
    safety: risky
  - summary: Re-download the model's processor files and code, preprocessor_config.json included.
    kind: config
    safety: manual
    operator: {name: restore_files, arguments: {names: [preprocessor_config.json]}}
sources:
  - https://github.com/vllm-project/vllm/issues/19833
  - https://github.com/studio-dots-ai/dots.ocr/issues/46
example: |
  TypeError: Received a NoneType for argument video_processor, but a BaseVideoProcessor was expected.
