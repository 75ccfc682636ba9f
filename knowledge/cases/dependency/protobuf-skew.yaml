title: protobuf does not match the generated code
family: dependency
affected: any
signatures:
  - 'Descriptors cannot (?:not )?be created directly'
  - 'cannot import name \W{0,2}\w+\W{0,2} from \W{0,2}google\.protobuf'
  - 'Protobuf Gencode/Runtime versions'
  - 'MessageFactory\W{0,2} (?:object )?has no attribute \W{0,2}GetPrototype'
cause: Code generated for one protobuf version runs on another.
fixes:
  - summary: Upgrade protobuf and sentencepiece; for "Descriptors cannot be created directly", downgrade to
      protobuf==3.20.3.
    kind: package
    safety: risky
    command: pip install -U protobuf sentencepiece
  - summary: Use the slower pure-Python parser.
    kind: env
    safety: tradeoff
    command: export PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python
    env:
      PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION: python
example: |
  TypeError: Descriptors cannot be created directly.
