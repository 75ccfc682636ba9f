title: The KV heads cannot be split across this many GPUs
family: parallelism
affected: any
signatures:
  - 'assert \(?(?:self\.)?\w{0,12}(?:kv|key_value)_heads % (?:self\.)?\w{0,24}size == 0'
  - 'assert \(?(?:self\.)?\w{0,8}tp_size % (?:self\.)?\w{0,12}(?:kv|key_value)_heads == 0'
  - '(?:kv|key.value).heads\W{0,4}(?:\(?\d+\)? )?(?:must be|is not|not) (?:evenly )?divisible by'
captures:
  - '(?<![\w-])-{0,2}(?:tensor[-_]parallel[-_]size|tp[-_]size|tp|num[-_]shard)[''"]?[ =:]{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  The model has few key/value heads, and the tensor parallel size{{ " of %s" % tp if tp }} must divide
  their number or, where the engine replicates them, be a multiple of it.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to one that divides num_key_value_heads in
      config.json, such as 2 or 1.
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
  - summary: 'Upgrade {{ engine_name }} if it is from 2023: later releases replicate KV heads.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.4.0/vllm/model_executor/models/qwen2.py
example: |2
      assert tp_size % self.total_num_kv_heads == 0
  AssertionError
