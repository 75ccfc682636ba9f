title: The Python version is too old for the code
family: dependency
affected: any
signatures:
  - 'unsupported operand type\(s\) for \|: \W?(?:type|types\.GenericAlias|_GenericAlias|NoneType|torch\._C\._TensorMeta|ABCMeta)\W'
  - '\W(?:type|ABCMeta)\W{1,2} ?object is not subscriptable'
  - 'type \W?array\.array\W? is not subscriptable'
  - 'cannot import name \W{0,2}(?:Self|TypeAlias|ParamSpec|StrEnum|UTC|Unpack|NotRequired|override|Annotated)\W{0,2}
    from \W{0,2}(?:typing|enum|datetime)\b'
  - 'dataclass\(\) got an unexpected keyword argument \W?(?:slots|kw_only)'
  - 'requires a different Python'
cause: The engine or one of its packages uses syntax that this Python version does not have.
fixes:
  - summary: Use a newer Python (3.10 at least; Python 3.12 is the best tested) in a fresh environment.
    kind: package
    safety: manual
    command: uv venv --python 3.12
  - summary: Or upgrade {{ engine_name }}, or downgrade the package in the last frame, to a
      release that supports this Python.
    kind: package
    safety: risky
example: |
  TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'
