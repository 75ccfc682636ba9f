title: A vLLM flag was given to SGLang
family: arguments
engines:
  - sglang
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:max-model-len|gpu-memory-utilization|max-num-seqs|enforce-eager|enable-auto-tool-choice|enable-prefix-caching|enable-reasoning))(?![\w-])'
context:
  - 'launch_server\.py: error|sglang(?: serve)?: error'
cause: "{{ option }} is vLLM's spelling, and SGLang has its own."
fixes:
  - summary: >-
      Replace {{ option }} with {{ {"--max-model-len": "--context-length", "--gpu-memory-utilization":
      "--mem-fraction-static", "--max-num-seqs": "--max-running-requests", "--enforce-eager": "the flags
      that disable CUDA graphs", "--enable-reasoning": "--reasoning-parser and the parser's name",
      "--enable-auto-tool-choice": "--tool-call-parser and the parser's name"}.get(option, "nothing: remove it, as SGLang needs no switch for this") }}.
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
example: |
  launch_server.py: error: unrecognized arguments: --max-model-len 8192
