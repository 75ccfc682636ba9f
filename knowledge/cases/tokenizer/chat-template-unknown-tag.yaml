title: The chat template uses a Jinja extension
family: tokenizer
affected: any
signatures:
  - Encountered unknown tag \W{0,3}(?P<tag>generation|break|continue)\b
cause: The template uses the {{ tag }} tag, an extension that this Jinja environment does not enable.
fixes:
  - summary: Upgrade llama-cpp-python, or transformers for the other engines.
    kind: package
    safety: risky
  - summary: Use a chat template without that tag; in a GGUF, replace it with gguf-new-metadata --chat-template.
    kind: config
    safety: manual
sources:
  - https://github.com/abetlen/llama-cpp-python/issues/2225
  - https://github.com/abetlen/llama-cpp-python/pull/2226
example: |
  jinja2.exceptions.TemplateSyntaxError: Encountered unknown tag 'generation'.
