title: head_dim is null in the config
family: model-config
affected: any
signatures:
  - 'unsupported operand type\(s\) for [*/%]{1,2}(?: or pow\(\))?: \W{0,3}(?:int\W{0,3} and \W{0,3}NoneType|NoneType\W{0,3} and \W{0,3}(?:int|float))'
context:
  - head_dim|head_size|mi[sx]tral
cause: head_dim is null. From 4.52 on, transformers leaves it so for Mistral and Mixtral, and this engine multiplies by it.
fixes:
  - summary: Set head_dim in config.json (or with {{ "--json-model-override-args" if engine == "sglang" else "--hf-overrides" }}) to hidden_size divided by num_attention_heads.
    kind: config
    safety: manual
    operator: {name: remove_config, arguments: {keys: [head_dim]}}
  - summary: Upgrade {{ engine_name }} to the latest release, or pin transformers==4.51.3.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/18573
  - https://github.com/vllm-project/vllm/pull/18443
  - https://github.com/sgl-project/sglang/issues/7788
example: |2
      self.q_size = self.num_heads * self.head_dim
  TypeError: unsupported operand type(s) for *: 'int' and 'NoneType'
