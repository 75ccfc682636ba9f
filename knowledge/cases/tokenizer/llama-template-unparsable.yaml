title: llama.cpp's Jinja engine cannot run the chat template
family: tokenizer
engines: [llama.cpp]
affected: any
signatures:
  - failed to (?:parse|initialize) chat template
  - chat template parsing error
  - Unable to generate parser for this template
  - consider disabling jinja
unless: ['Jinja Exception: ']
cause: The model's chat template uses Jinja features that this build lacks, or is no Jinja at all, as in Ollama's Go templates.
fixes:
  - summary: Update {{ "Ollama" if engine == "ollama" else "llama.cpp" }} to the latest release{% if engine != "ollama" %} (or llama-cpp-python, or the app that bundles it){% endif %}.
    kind: package
    safety: risky
  - summary: Pass a working template with --chat-template-file, or use a built-in one with --no-jinja --chat-template NAME.
    kind: args
    safety: tradeoff
    args: {--no-jinja: true}
sources:
  - https://github.com/ggml-org/llama.cpp/issues/20733
  - https://github.com/ggml-org/llama.cpp/pull/11616
  - https://github.com/containers/ramalama/issues/1855
example: |
  common_chat_templates_init: error: failed to initialize chat template
