title: A package is outside the range that transformers demands
family: dependency
affected: any
signatures:
  - '(?P<package>\b[\w-]{2,40})(?P<spec>[<>=!]=?[\w.,<>=!]{1,50}) is required for a normal functioning of this module,
    but found [\w-]+==(?P<have>[\w.]*\w)'
cause: transformers needs {{ package }}{{ spec }}, and {{ have }} is installed.
fixes:
  - summary: Install a matching {{ package }} (upgrade or downgrade it into that range).
    kind: package
    safety: risky
    command: pip install "{{ package }}{{ spec }}"
  - summary: Or upgrade transformers, within what the engine allows.
    kind: package
    safety: risky
    command: pip install -U transformers
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/versions.py
example: |
  ImportError: tokenizers>=0.21,<0.22 is required for a normal functioning of this module, but found tokenizers==0.20.3.
