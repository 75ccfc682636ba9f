title: The processor loads as a bare tokenizer
family: model-config
engines: [vllm]
affected: any
signatures:
  - Invalid type of HuggingFace processor
confidence: possible
cause: AutoProcessor did not return the model's processor. transformers predates that class, or the processor files are missing.
fixes:
  - summary: Upgrade transformers to the version that the model card asks for.
    kind: package
    safety: risky
    command: pip install -U transformers
  - summary: Copy preprocessor_config.json and processor_config.json from the base model.
    kind: config
    safety: manual
    operator: {name: borrow_file, arguments: {name: preprocessor_config.json}}
sources:
  - https://github.com/zai-org/GLM-V/issues/213
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/processor.py
example: |
  TypeError: Invalid type of HuggingFace processor. Expected type: <class 'ProcessorMixin'>, but found type: <class 'PreTrainedTokenizerFast'>
