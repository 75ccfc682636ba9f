title: A wrapper's argument list is out of step with the engine
family: arguments
affected: any
signatures:
  - '\WNamespace\W object has no attribute \W(?P<name>\w+)'
confidence: possible
cause: >-
  The engine reads the option {{ name }} from arguments that a wrapper parsed for another release.
fixes:
  - summary: >-
      Install the {{ engine_name }} version that the wrapper pins, or upgrade the wrapper and {{ engine_name }}
      together.
    kind: package
    safety: risky
  - summary: >-
      Build the parser with the engine's own add_cli_args or make_arg_parser, so that {{ name }} has a
      default.
    kind: other
    safety: manual
example: |2
    File "vllm/engine/arg_utils.py", line 500, in from_cli_args
  AttributeError: 'Namespace' object has no attribute 'enable_lora'
