title: llama.cpp cannot build the grammar for a request's tools or schema
family: arguments
engines: [llama.cpp]
affected: any
signatures:
  - 'failed to parse grammar|error parsing grammar'
confidence: possible
cause: >-
  The server turns the request's tools or JSON schema into a grammar, and cannot read the result. Large
  length limits, very many tools and some regular expressions exceed what its parser takes.
fixes:
  - summary: Remove large maxLength and maxItems limits and the pattern keywords from the schemas, or send fewer tools.
    kind: other
    safety: manual
  - summary: Update llama.cpp to the latest build.
    kind: package
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/25895
example: |
  srv send_error: task id = 4, error: Failed to initialize samplers: failed to parse grammar
