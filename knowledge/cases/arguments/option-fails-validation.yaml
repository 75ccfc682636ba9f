title: An option has a value or key that the engine rejects
family: arguments
affected: any
signatures:
  - 'validation errors? for (?P<group>(?:Cache|Scheduler|Parallel|Speculative|Compilation|LoRA|KVTransfer|Load|Pooler|Attention|StructuredOutputs)Config|\w{0,6}LlmArgs) (?P<name>[\w.]+) (?:Unexpected keyword argument|Input should be|Extra inputs|Field required)'
cause: '{{ name }} is not a valid key, or has no valid value, for {{ group }} in this release.'
fixes:
  - summary: Correct or remove {{ name }}; --help lists what this release takes.
    kind: args
    safety: tradeoff
  - summary: Upgrade {{ engine_name }} if the option comes from newer documentation.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
example: |
  pydantic_core._pydantic_core.ValidationError: 1 validation error for CompilationConfig
  level
    Unexpected keyword argument [type=unexpected_keyword_argument]
