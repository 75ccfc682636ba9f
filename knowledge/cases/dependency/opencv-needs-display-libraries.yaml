title: OpenCV needs desktop libraries
family: dependency
affected: any
signatures:
  - '(?P<library>libGL|libxcb|libgthread-2\.0|libglib-2\.0)\.so[\d.]*:? cannot open shared object'
cause: The installed OpenCV build links to {{ library }}, which servers and slim images lack.
fixes:
  - summary: Replace opencv-python with the headless build.
    kind: package
    safety: risky
    command: pip uninstall -y opencv-python && pip install --force-reinstall --no-deps opencv-python-headless
  - summary: Or install the libraries.
    kind: package
    safety: manual
    command: apt-get install -y libgl1 libglib2.0-0 libxcb1
sources:
  - https://github.com/odysseus-dev/odysseus/pull/6257
example: |
  ImportError: libGL.so.1: cannot open shared object file: No such file or directory
