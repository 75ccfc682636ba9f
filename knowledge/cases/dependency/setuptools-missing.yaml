title: setuptools is missing from the environment
family: dependency
affected: any
signatures:
  - 'No module named \W{0,2}(?P<module>setuptools|pkg_resources|distutils)\b'
cause: Python 3.12 environments come without {{ module }}, which Triton or another package imports.
fixes:
  - summary: Install setuptools; pkg_resources needs a version below 81.
    kind: package
    safety: risky
    command: pip install "setuptools<81"
    packages:
      - setuptools<81
example: |
  ModuleNotFoundError: No module named 'pkg_resources'
