title: The chat template is not valid Jinja
family: tokenizer
affected: any
signatures:
  - TemplateSyntaxError|TemplateAssertionError
generic: true
cause: Jinja cannot compile the chat template.
fixes:
  - summary: Pass a corrected template with --chat-template, or re-download tokenizer_config.json and chat_template.jinja.
    kind: args
    safety: manual
    operator: {name: restore_template}
  - summary: Upgrade jinja2 to 3.1 or later, and {{ engine_name }}.
    kind: package
    safety: risky
sources:
  - https://github.com/abetlen/llama-cpp-python/issues/2225
example: |
  jinja2.exceptions.TemplateSyntaxError: unexpected '}'
