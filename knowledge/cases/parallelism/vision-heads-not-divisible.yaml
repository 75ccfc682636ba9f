title: The vision encoder cannot be split across this many GPUs
family: parallelism
affected: any
signatures:
  - 'AssertionError\W{1,3}(?P<width>\d+) is not divisible by (?P<tp>\d+)'
context:
  - 'self\.(?:visual|vision_model|vision_tower) = |Vision(?:Transformer|Model|Attention|Block)\(|intern_vit|siglip\.py'
cause: >-
  The vision encoder is split as well as the language model, and its size of {{ width }} does not divide
  by {{ tp }}.
fixes:
  - summary: >-
      Use a tensor parallel size ({{ flag("tp") }}) that divides {{ width }}, such as {{
      common_divisors(width, 8) | select("le", tp) | max }}, with pipeline parallelism for the other GPUs.
    kind: args
    safety: tradeoff
    gives_up: gpus
  - summary: Give every GPU a whole copy of the encoder; upgrade vLLM if it lacks this flag.
    kind: args
    safety: tradeoff
    command: --mm-encoder-tp-mode data
    engines:
      - vllm
    args:
      --mm-encoder-tp-mode: data
  - summary: Give every GPU a whole copy of the encoder.
    kind: args
    safety: tradeoff
    command: --mm-enable-dp-encoder
    engines:
      - sglang
    args:
      --mm-enable-dp-encoder: true
sources:
  - https://github.com/vllm-project/vllm/issues/8097
  - https://github.com/vllm-project/vllm/pull/57119
example: |2
      self.visual = Qwen3_VisionTransformer(
  AssertionError: 16 is not divisible by 6
