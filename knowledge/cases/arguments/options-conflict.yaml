title: Two options cannot be used together
family: arguments
affected: any
signatures:
  - '(?:Error|error|Exception): .{0,160}(?:are mutually exclusive|cannot be used (?:together|with|at the same time)|can\W?t be used with|Cannot (?:use|enable|set) both|cannot both be)'
  - '(?:Error|error): .{0,60}--[\w-]{3,50}\W? .{0,40}(?:requires|is incompatible with|is not compatible with|can only be (?:set|used) with) .{0,30}--[\w-]{3,50}'
  - 'Please enable \w+(?: \w+)? when setting'
  - 'ArgumentValidation\('
generic: true
cause: >-
  The command combines options that this release does not allow together, or lacks one that another needs.
fixes:
  - summary: Remove one of the options that the message names, or add the one that it asks for.
    kind: args
    safety: tradeoff
  - summary: Upgrade {{ engine_name }}, where the combination may be supported.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/arg_groups/kv_cache_hook.py
example: |
  ValueError: The arguments enable-hierarchical-cache and disable-radix-cache are mutually exclusive and cannot be used at the same time.
