title: The Python development headers are missing
family: dependency
affected: any
signatures:
  - 'Python\.h\W{0,3} (?:No such file|file not found)'
cause: Triton compiles a module against Python.h, which this Python was installed without.
fixes:
  - summary: Install the development headers for this Python version (python3-dev, or python3-devel on RHEL).
    kind: package
    safety: manual
    command: apt-get install -y python3-dev build-essential
  - summary: Without root, use a Python from uv or conda, which includes its headers.
    kind: package
    safety: manual
sources:
  - https://github.com/odysseus-dev/odysseus/issues/4010
example: |
  /tmp/tmpq1/cuda_utils.c:5:10: fatal error: Python.h: No such file or directory
