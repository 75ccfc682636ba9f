title: The command repeats the image's entry point
family: arguments
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{0,40}/)?(?P<word>vllm|serve|python3?|bash|sh)\b'
context:
  - 'error: '
cause: >-
  The container image already starts the server and appends the given words as its arguments, so "{{ word
  }}" reaches the parser.
fixes:
  - summary: >-
      Remove "vllm serve" or "python -m ..." and pass only the flags, with --model for the model; or
      override the entry point with --entrypoint (command: in Kubernetes).
    kind: args
    safety: safe
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/argparse_utils.py
example: |
  api_server.py: error: unrecognized arguments: vllm serve acme/chat-7b
