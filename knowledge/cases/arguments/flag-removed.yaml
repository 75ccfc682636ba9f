title: The engine says that this option was removed
family: arguments
affected: any
signatures:
  - '(?P<option>[\w-]{3,60}) was removed in SGLang [\d.]+; (?P<advice>.{3,160}?)\.(?: |$)'
  - 'argument \W(?P<option>--?[\w-]+)\W: the argument has been removed\W{0,2}(?P<advice>use [\w -]{3,80})?'
  - '(?:Error|error): .{0,40}?(?P<option>--[\w-]+)\W? (?:option |flag |argument )?(?:is deprecated|has been removed|is no longer supported)'
cause: '{{ option }} no longer exists in this release.'
fixes:
  - summary: >-
      Remove {{ option }}{{ ": %s" % advice if advice else " or use its replacement from --help" }}.
    kind: args
    safety: safe
    operator: {name: drop_option, arguments: {flag: '{{ option }}'}}
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/server_args.py
example: |
  launch_server.py: error: --enable-dp-attention was removed in SGLang 1.0; use --attn-dp-size <N> instead.
