title: The attention heads fail the model's own split check
family: parallelism
affected: any
signatures:
  - 'assert \(?(?:self\.|config\.)?(?:total_)?(?:num_|n_)?(?:attention_)?heads? % (?:self\.)?(?:attn_)?(?:tp_size|tensor_model_parallel_world_size|tp_world_size|world_size) == 0'
  - '(?<!kv.)(?<!value.)heads\W{0,4}(?:\(?\d+\)? )?(?:must be|is not|not) (?:evenly )?divisible by (?:the )?(?:attn_)?(?:tp|tensor.parallel|world)'
unless:
  - 'number of attention heads \(\d+\) must'
captures:
  - '(?<![\w-])-{0,2}(?:tensor[-_]parallel[-_]size|tp[-_]size|tp|num[-_]shard)[''"]?[ =:]{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  Each GPU takes whole attention heads, and this model's head count does not divide by the tensor parallel
  size{{ " of %s" % tp if tp }}.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to one that divides it, such as 1, 2 or 4; each
      GPU then holds more of the model.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
    gives_up: gpus
  - summary: >-
      Split by layers instead: set {{ flag("pp") }} to the number of GPUs (or combine it with a valid {{
      flag("tp") }}). Each request gains less speed.
    kind: args
    safety: tradeoff
    engines:
      - vllm
      - sglang
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/models/glm4.py
example: |2
      assert self.total_num_heads % attn_tp_size == 0
  AssertionError
