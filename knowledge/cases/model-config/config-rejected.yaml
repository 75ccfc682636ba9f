title: The config fails validation
family: model-config
affected: any
signatures:
  - StrictDataclass\w*Error
  - Class validation error for validator
  - (?:configuration_\w{1,40}|rope_utils)\.py.{0,400}?(?:ValueError|KeyError|TypeError|AssertionError)
confidence: possible
generic: true
cause: The config class refused a value of config.json.
fixes:
  - summary: Correct the value that the message names in config.json, or re-download the file.
    kind: config
    safety: manual
    operator: {name: reconcile_config}
  - summary: Upgrade {{ engine_name }} to the latest release, with the transformers version that the model card asks for.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/codefuse-ai/CodeFuse-Embeddings/issues/45
example: |
  huggingface_hub.errors.StrictDataclassClassValidationError: Class validation error for validator 'validate_architecture'
