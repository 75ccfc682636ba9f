title: The model needs its own code, and that was not allowed
family: access
affected: any
signatures:
  - '(?:pass|set) the (?:argument|option) \W?trust_remote_code=True'
  - 'contains custom code which must be executed'
  - 'requires you to execute (?:the|custom) (?:configuration|tokenizer|modeling|code)'
  - 'Do you wish to run the custom code\?'
cause: The checkpoint brings Python files for its config, tokenizer or model, and the engine runs them
  only with consent.
fixes:
  - summary: Read the repository's Python files, and allow them if you trust them
      (trust_remote_code=True in Python).
    kind: args
    safety: risky
    command: --trust-remote-code
    args:
      --trust-remote-code: true
  - summary: Or upgrade {{ engine_name }} and transformers, or use the model's native (-hf) checkpoint, which
      needs no such code.
    kind: package
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/dynamic_module_utils.py
example: |
  ValueError: The repository example/chat-7b contains custom code which must be executed to correctly load the model. Please pass the argument `trust_remote_code=True` to allow custom code to be run.
