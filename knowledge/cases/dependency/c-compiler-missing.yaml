title: Triton finds no C compiler
family: dependency
affected: any
signatures:
  - 'Failed to find (?:a )?C compiler'
  - 'InvalidCxxCompiler|No working C\+\+ compiler found'
  - 'No such file or directory: \W?(?:[\w/.-]{0,60}[/-])?(?:gcc|g\+\+|cc|c\+\+)[''"]'
cause: Triton and torch.compile build a small module at start-up, and this machine or image has no compiler.
fixes:
  - summary: Install gcc and g++ (in a container, add them to the image or use a devel image).
    kind: package
    safety: manual
    command: apt-get install -y build-essential
  - summary: If a compiler is installed, name it in CC and CXX.
    kind: env
    safety: manual
    command: export CC=/usr/bin/gcc CXX=/usr/bin/g++
sources:
  - https://github.com/vllm-project/vllm/issues/2997
  - https://github.com/triton-lang/triton/blob/v3.8.0/python/triton/runtime/build.py
example: |
  RuntimeError: Failed to find C compiler. Please specify via CC environment variable.
