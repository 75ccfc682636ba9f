title: llama-cpp-python cannot silence a notebook's output
family: engine-bug
engines: [llama.cpp]
affected: any
signatures:
  - 'Received error fileno|UnsupportedOperation\W{1,3}fileno'
context:
  - 'llama'
cause: With verbose=False, old releases of llama-cpp-python redirect the file behind standard output, and a notebook's output has none.
fixes:
  - summary: Pass verbose=True.
    kind: args
    safety: manual
  - summary: Upgrade llama-cpp-python.
    kind: package
    safety: risky
    command: pip install -U llama-cpp-python
sources:
  - https://github.com/amaiya/onprem/issues/37
example: |2
    File "llama_cpp/utils.py", line 19, in __enter__
  io.UnsupportedOperation: fileno
