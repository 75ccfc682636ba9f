title: The chat template refuses the request's messages
family: tokenizer
affected: any
signatures:
  - '(?:Jinja Exception|TemplateError): (?P<reason>[^"\\]{0,80}?(?:system message|roles? must|user query|reasoning.effort|message role)[^."\\]{0,80})'
  - '(?P<reason>System message must be at the beginning)'
cause: >-
  The model's chat template raises an error on purpose for what the client sent: {{ reason }}. Agents
  often send a second system or developer message, or a value that the template does not list.
fixes:
  - summary: >-
      Copy the model's template, take out that raise_exception, and pass the copy with
      {{ "--chat-template" if engine in ("vllm", "sglang") else "--chat-template-file" }}.
    kind: args
    safety: manual
  - summary: Make the client send what the template expects, such as one system message that comes first.
    kind: other
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/20733
  - https://github.com/ollama/ollama/issues/18241
example: |
  Error: Jinja Exception: System message must be at the beginning.
