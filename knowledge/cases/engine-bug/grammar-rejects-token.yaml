title: The grammar for structured output rejects a generated token
family: engine-bug
engines: [vllm]
affected: any
signatures:
  - 'Failed to advance FSM for request'
cause: >-
  The grammar that enforces the request's schema was handed a token that it does not allow. Speculative
  decoding is the usual reason, above all where the reasoning ends inside a draft.
fixes:
  - summary: Remove --speculative-config. Generation is slower, with the same output.
    kind: args
    safety: tradeoff
    args: {--speculative-config: false}
    when: report.options is none or logged("specul")
  - summary: Enforce the schema with another library, by --structured-outputs-config '{"backend":"guidance"}'.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/structured_output/backend_xgrammar.py
  - https://github.com/vllm-project/vllm/issues/53181
example: |
  ERROR [backend_xgrammar.py:167] Failed to advance FSM for request 7 for tokens 13. Please file an issue.
