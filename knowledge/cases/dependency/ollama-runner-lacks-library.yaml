title: Ollama's runner cannot find a shared library
family: dependency
engines: [ollama]
affected: any
signatures:
  - 'runner .{0,40}exit status ?(?:127|0xc0000135|0xc0000139)\b'
confidence: possible
generic: true
cause: The runner ended with the status of a program whose libraries cannot be loaded. The installation is incomplete or mixes releases, or this release was packaged without one.
fixes:
  - summary: Upgrade or reinstall Ollama after removing its old lib folder. If an update began this, downgrade Ollama to the release before.
    kind: package
    safety: risky
  - summary: Install the library that the server's log names, such as the CUDA runtime, or add its folder to LD_LIBRARY_PATH (PATH on Windows).
    kind: package
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/6541
example: |
  Error: llama runner process has terminated: exit status 127
