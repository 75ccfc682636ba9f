title: A feature asks for a package that is not installed
family: dependency
affected: any
signatures:
  - '(?:Import|ModuleNotFound|Runtime|Value)Error: .{0,300}?pip3? install (?:-U |--upgrade )?\W?(?P<package>[A-Za-z][\w.\[\]<>=-]*[\w\]])'
  - 'ImportError: Please install (?P<package>[A-Za-z][\w.<>=-]*\w)'
unless:
  - 'does not recognize this architecture'
generic: true
cause: This model or option needs {{ package }}, which is missing or too old.
fixes:
  - summary: Install or upgrade {{ package }}, after checking the name in the engine's documentation.
    kind: package
    safety: risky
    command: pip install -U "{{ package }}"
example: |
  ImportError: Arctic Inference is required for suffix decoding. Install via `pip install arctic-inference==0.1.1`.
