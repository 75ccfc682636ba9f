title: vLLM cannot silence a notebook's output
family: engine-bug
engines: [vllm]
affected: vllm<0.33.0
signatures:
  - 'UnsupportedOperation\W{1,3}fileno'
context:
  - 'suppress_stdout|vllm[/\\]utils[/\\]system_utils'
cause: vLLM redirects the file behind sys.stdout while it sets up its process groups, and in a notebook sys.stdout has none.
fixes:
  - summary: Turn debug logging on before vLLM is imported, which skips the redirection, or run the code as a script.
    kind: env
    safety: safe
    command: export VLLM_LOGGING_LEVEL=DEBUG
    env: {VLLM_LOGGING_LEVEL: DEBUG}
  - summary: Upgrade vLLM to the latest release, which does not ask sys.stdout for its file.
    kind: package
    safety: risky
    command: pip install -U vllm
example: |2
    File "vllm/utils/system_utils.py", line 77, in suppress_stdout
      stdout_fd = sys.stdout.fileno()
  io.UnsupportedOperation: fileno
