title: The attention heads cannot be split across this many GPUs
family: parallelism
affected: any
signatures:
  - 'number of attention heads \((?P<heads>\d+)\) must be divisible by tensor parallel size \((?P<tp>\d+)\)'
cause: Each GPU takes whole attention heads, and {{ heads }} heads do not divide by {{ tp }}.
fixes:
  - summary: >-
      Use a tensor parallel size that divides {{ heads }} ({{ divisors(heads) | select("le", 16) | join(",
      ") }}) and suits the KV heads, such as {{ common_divisors(heads, 64) | select("lt", tp) | max }};
      each GPU then holds more.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} {{ common_divisors(heads, 64) | select("lt", tp) | max }}'
    args:
      '{{ flag("tp") }}': '{{ common_divisors(heads, 64) | select("lt", tp) | max }}'
    gives_up: gpus
  - summary: Keep all {{ tp }} GPUs and split by layers; each request gains less speed.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} 1 {{ flag("pp") }} {{ tp }}'
    args:
      '{{ flag("tp") }}': '1'
      '{{ flag("pp") }}': '{{ tp }}'
sources:
  - https://github.com/vllm-project/vllm/issues/414
  - https://github.com/vllm-project/vllm/pull/52535
example: |
  ValueError: Total number of attention heads (28) must be divisible by tensor parallel size (8).
