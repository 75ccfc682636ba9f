title: The engine does not have this flag
family: arguments
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,3}?(?P<option>--?[a-z][\w.-]*)'
  - 'error: (?:invalid|unknown) argument: (?P<option>--?[a-z][\w.-]*)'
  - '(?:unexpected|Found) argument \W(?P<option>--?[a-z][\w-]*)\W (?:found|which wasn)'
  - '(?:No such option|unknown flag|flag provided but not defined):? \W?(?P<option>--?[a-z][\w-]*)'
cause: >-
  The installed release has no {{ option }}. The flag is newer than it, has been removed, or is
  misspelled.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} if the command comes from newer documentation or a newer launcher.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Remove {{ option }}, or replace it with its current name from --help.
    kind: args
    safety: tradeoff
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
  - summary: 'Newer builds have one flag for this: --load-mode none, mmap, mlock or dio.'
    kind: args
    safety: manual
    engines: [llama.cpp]
    when: logged("argument. -+(?:dio|direct-io|(?:no-)?mmap|mlock)\\b")
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/argparse_utils.py
  - https://github.com/ggml-org/llama.vim/issues/36
example: |
  api_server.py: error: unrecognized arguments: --enable-warp-drive
