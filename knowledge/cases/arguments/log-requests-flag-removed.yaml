title: --disable-log-requests was removed
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:disable[-_]log[-_]requests))(?![\w-])'
context:
  - 'unrecognized argument'
unless:
  - 'launch_server|sglang'
cause: Requests are no longer logged by default, and the flag that turned it off is gone.
fixes:
  - summary: Remove --disable-log-requests; --enable-log-requests turns logging on.
    kind: args
    safety: safe
    args:
      --disable-log-requests: false
example: |
  vllm: error: unrecognized arguments: --disable-log-requests
