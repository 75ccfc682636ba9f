title: The ninja build tool is not on PATH
family: dependency
affected: any
signatures:
  - 'No such file or directory: \W?ninja'
  - 'Ninja is required to load C\+\+ extensions'
  - 'ninja: (?:command )?not found'
cause: Kernels are built with ninja at start-up. It is not installed, or the environment's bin folder is not
  on PATH.
fixes:
  - summary: Install ninja (or the system's ninja-build).
    kind: package
    safety: risky
    command: pip install ninja
    packages:
      - ninja
  - summary: Activate the virtual environment, so that its bin folder is on PATH.
    kind: env
    safety: manual
sources:
  - https://github.com/pytorch/pytorch/blob/v2.14.0/torch/utils/cpp_extension.py
example: |
  FileNotFoundError: [Errno 2] No such file or directory: 'ninja'
