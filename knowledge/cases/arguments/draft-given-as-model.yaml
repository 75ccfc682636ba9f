title: A draft model is loaded as the main model
family: arguments
engines: [llama.cpp]
affected: any
signatures:
  - '(?:loading model|create context with model|(?<!\S)(?:-m|--model)) \W?[^''" ]{0,300}?(?<![\w.-])(?P<file>(?:mtp|dspark|dflash|eagle3)-[\w.-]{1,100}\.gguf)'
context:
  - 'requires ctx_other to be set|no MTP head'
unless:
  - 'loading draft model|--model-draft|(?<!\S)-md '
cause: >-
  {{ file }} is a draft model for speculative decoding. It cannot answer alone, and runs only beside
  the model that it was made for.
fixes:
  - summary: Give the full model's GGUF to --model, and this file to --model-draft with its --spec-type.
    kind: args
    safety: manual
sources:
  - https://github.com/lmstudio-ai/lmstudio-bug-tracker/issues/2235
  - https://github.com/ggml-org/llama.cpp/issues/24343
example: |
  llama_init_from_model: failed to initialize the context: dflash requires ctx_other to be set
  common_init_from_params: failed to create context with model '/models/dflash-acme-Q8_0.gguf'
