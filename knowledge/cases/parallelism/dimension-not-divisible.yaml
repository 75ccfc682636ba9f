title: A layer's width does not divide by the GPU count
family: parallelism
affected: any
signatures:
  - 'AssertionError\W{1,3}(?P<width>\d+) is not divisible by (?P<tp>\d+)'
  - 'assert numerator % denominator == 0'
cause: >-
  Tensor parallelism cuts each layer into equal parts, and {{ "%s does not divide by %s" % (width, tp) if
  width and tp else "one dimension does not divide by the GPU count" }}. It may be a head count, an MLP
  width or the padded vocabulary.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to one that divides it, such as {{
      common_divisors(width, 64) | select("lt", tp) | max }}.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} {{ common_divisors(width, 64) | select("lt", tp) | max }}'
    when: width and tp > 1
    args:
      '{{ flag("tp") }}': '{{ common_divisors(width, 64) | select("lt", tp) | max }}'
    gives_up: gpus
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to one that divides it, such as 1, 2 or 4; each
      GPU then holds more of the model.
    kind: args
    safety: tradeoff
    gives_up: gpus
    when: not width
  - summary: >-
      Split by layers instead: set {{ flag("pp") }} to the number of GPUs (or combine it with a valid {{
      flag("tp") }}). Each request gains less speed.
    kind: args
    safety: tradeoff
    engines:
      - vllm
      - sglang
sources:
  - https://github.com/sgl-project/sglang/issues/3436
  - https://github.com/vllm-project/vllm/issues/414
example: |
  AssertionError: 152064 is not divisible by 5
