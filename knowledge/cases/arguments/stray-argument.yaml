title: The command has a word that belongs to no flag
family: arguments
affected: any
signatures:
  - 'unrecognized arguments?: (?P<word>[^\s–—-]\S{0,200})'
  - '(?<!\] )(?<!CUDA )(?<!\w)error: invalid argument: (?P<word>[^\s–—-]\S{0,200})'
unless:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,3}?--[a-z]'
cause: >-
  The parser found {{ word }} where it expects a flag. Usually the model is given without its flag, the
  image's entry point already holds the command, a quoted value was split, or a space follows a line's
  backslash.
fixes:
  - summary: >-
      Pass the model with --model (SGLang: --model-path) when starting the module or the Docker image, or
      positionally after vllm serve. Do not repeat the image's entry point, or override it with
      --entrypoint.
    kind: args
    safety: safe
  - summary: Quote JSON and other values with spaces, and remove anything after a trailing backslash.
    kind: args
    safety: safe
sources:
  - https://github.com/vllm-project/vllm/issues/27389
example: |
  api_server.py: error: unrecognized arguments: /models/acme-7b
