title: The tokenizer has no chat template
family: tokenizer
affected: any
signatures:
  - default chat template is no longer allowed
  - tokenizer\.chat_template is not set
  - 'Template error: template not found'
  - (?:processor|tokenizer) does not have a chat template
  - No chat template is set for this
cause: The model ships no chat template, as base models do, so chat messages cannot be turned into a prompt.
fixes:
  - summary: Pass a Jinja template with --chat-template, or add chat_template to tokenizer_config.json.
    kind: args
    safety: manual
    operator: {name: restore_template}
    command: --chat-template TEMPLATE.jinja
  - summary: Use the instruct version of the model, or send plain prompts to /v1/completions.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/renderers/hf.py
  - https://github.com/huggingface/text-generation-inference/issues/2657
example: |
  ValueError: As of transformers v4.44, default chat template is no longer allowed, so you must provide a chat template
