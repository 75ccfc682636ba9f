title: A compiled extension does not match a library that it links to
family: dependency
affected: any
signatures:
  - 'undefined symbol:? (?P<symbol>\w+)'
  - 'Symbol not found: (?P<symbol>\w+)'
captures:
  - '(?P<binary>[\w.+-]{1,80}\.so)[\d.]*: undefined symbol'
generic: true
cause: '{{ binary | default("A binary", true) }} needs {{ symbol }} from {{ symbol_library(symbol) | default("another
  library", true) }}, and was built against another version than the one that is loaded.'
fixes:
  - summary: Reinstall or rebuild the package that owns {{ binary | default("that binary", true) }} to match
      the installed torch and CUDA versions, or uninstall it if it is unused (transformer-engine, apex).
    kind: package
    safety: risky
  - summary: Use a fresh environment or the official Docker image, and keep older libraries out of
      LD_LIBRARY_PATH.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/1344
example: |
  ImportError: /srv/env/transformer_engine_extensions.so: undefined symbol: _ZN2at4_ops5zeros4callE
