title: Automatic tool choice needs a parser
family: arguments
engines:
  - vllm
affected: any
signatures:
  - '--enable-auto-tool-choice requires --tool-call-parser'
cause: vLLM has to be told the model's tool call format.
fixes:
  - summary: >-
      Add --tool-call-parser with the name for this model, such as hermes, llama3_json or mistral.
    kind: args
    safety: safe
  - summary: Remove --enable-auto-tool-choice.
    kind: args
    safety: tradeoff
    args:
      --enable-auto-tool-choice: false
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/renderers/online_renderer.py
example: |
  TypeError: Error: --enable-auto-tool-choice requires --tool-call-parser
