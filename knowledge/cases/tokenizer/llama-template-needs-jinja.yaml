title: The chat template is not among the built-in ones
family: tokenizer
engines: [llama.cpp]
affected: any
signatures:
  - custom template is not supported
  - supplied chat template is not supported
  - failed to apply chat template, try using --jinja
cause: Without --jinja, llama.cpp accepts only templates that it recognizes.
fixes:
  - summary: Pass --jinja.
    kind: args
    safety: safe
    command: --jinja
    args:
      --jinja: true
  - summary: Or name a built-in template with --chat-template, and update llama.cpp for newer ones.
    kind: args
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/pull/5628
  - https://github.com/containers/ramalama/issues/988
example: |
  terminate called after throwing an instance of 'std::runtime_error'
    what():  this custom template is not supported, try using --jinja
