title: Mistral's config format was forced without params.json
family: model-config
engines: [vllm]
affected: any
signatures:
  - Failed to load mistral \W{0,3}params\.json
cause: --config-format mistral reads params.json, which this model does not have.
fixes:
  - summary: Remove the Mistral format flags for a model in Hugging Face format.
    kind: args
    safety: safe
    args:
      --config-format: false
      --load-format: false
      --tokenizer-mode: false
  - summary: Or download params.json from the original repository.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/transformers_utils/config.py
example: |
  ValueError: Failed to load mistral 'params.json' config for model acme/chat.
