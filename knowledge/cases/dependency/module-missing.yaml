title: A Python package is not installed
family: dependency
affected: any
signatures:
  - '(?:ModuleNotFoundError|ImportError): No module named \W{0,2}(?P<module>[A-Za-z_]\w*)'
  - '^No module named \W{0,2}(?P<module>[A-Za-z_]\w*)'
  - 'python[\d.]*: No module named \W{0,2}(?P<module>[A-Za-z_]\w*)'
  - 'No package metadata was found for (?P<module>[\w-]+)'
generic: true
cause: 'The Python that runs the engine cannot import {{ module }}: it is not installed in that environment.'
fixes:
  - summary: Install {{ pip_name(module) }} into the environment that runs the engine, after checking the name
      in the engine's or model's instructions.
    kind: package
    safety: risky
    command: pip install {{ pip_name(module) }}
  - summary: Or reinstall or upgrade {{ engine_name }} with its dependencies, and check
      that the right environment is active.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
example: |
  ModuleNotFoundError: No module named 'blobfile'
