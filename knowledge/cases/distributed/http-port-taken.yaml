title: The server's port is in use
family: distributed
affected: any
signatures:
  - 'attempting to bind on address \(\W[\w.:]{1,60}\W, (?P<port>\d{1,5})[\d, ]{0,10}\): address already in use'
  - 'couldn.t bind (?:HTTP|to) server socket'
cause: Another process listens on {{ "port %s" % port if port else "the server's port" }}, often an earlier run of the engine.
fixes:
  - summary: Stop the process that holds the port, or choose another with --port.
    kind: args
    safety: manual
    command: lsof -i :{{ port }}
  - summary: If nothing else listens there, unset a VLLM_PORT that equals --port, and upgrade vLLM; some 0.6 releases blocked their own port.
    kind: env
    safety: manual
    engines: [vllm]
sources:
  - https://github.com/vllm-project/vllm/issues/1141
  - https://github.com/vllm-project/vllm/issues/8791
example: |
  INFO:     Application startup complete.
  ERROR:    [Errno 98] error while attempting to bind on address ('127.0.0.1', 8080): address already in use
