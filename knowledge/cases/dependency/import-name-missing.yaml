title: A package is not the version that its caller expects
family: dependency
affected: any
signatures:
  - 'cannot import name \W{0,2}(?P<name>\w+)\W{0,2} from \W{0,2}(?:partially initialized module \W?)?(?!transformers\b)(?P<module>\w+)'
  - 'AttributeError: module \W?(?!transformers\b)(?P<module>\w+)[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}(?P<name>\w+)'
generic: true
cause: The installed {{ module }} has no {{ name }}, so it is older or newer than the code that uses it.
fixes:
  - summary: Upgrade {{ pip_name(module) }}, or downgrade it to the matching version that the engine pins.
    kind: package
    safety: risky
    command: pip install -U {{ pip_name(module) }}
  - summary: Reinstall {{ engine_name }} in a fresh virtual environment, so that it brings
      the matching versions of torch and every package that it pins; or use its official Docker image.
    kind: package
    safety: risky
    command: uv venv fresh && uv pip install --python fresh {{ engine_package }}
      --torch-backend=auto
example: |
  ImportError: cannot import name 'Int4WeightOnlyConfig' from 'torchao.quantization'
