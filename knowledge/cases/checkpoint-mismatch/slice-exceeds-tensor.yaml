title: A stored tensor is smaller than the slice the loader takes
family: checkpoint-mismatch
engines: [vllm, sglang]
affected: any
signatures:
  - 'start \((?P<start>\d+)\) \+ length \((?P<length>\d+)\) exceeds dimension size \((?P<size>[1-9]\d*)\)'
cause: The loader wants rows {{ start }} to {{ start + length }} of a tensor that has {{ size }}. It derives head_dim, the KV heads or the packing differently from how the checkpoint was saved.
fixes:
  - summary: 'Upgrade {{ engine_name }} to a release that reads head_dim and this quantization from the config.'
    kind: package
    safety: risky
    command: '{{ upgrade }}'
    engines: [vllm, sglang]
  - summary: Re-download the weights and config.json from one revision, and check head_dim and num_key_value_heads against the base model.
    kind: checkpoint
    safety: manual
    operator: {name: restore_config, arguments: {keys: [num_attention_heads, num_key_value_heads, head_dim]}}
  - summary: If it happens only across GPUs, use a smaller tensor-parallel size, which leaves some idle.
    kind: args
    safety: tradeoff
    gives_up: gpus
    when: start > 0
sources:
  - https://github.com/vllm-project/vllm/issues/7745
  - https://github.com/vllm-project/llm-compressor/issues/1127
example: |
  RuntimeError: start (0) + length (1536) exceeds dimension size (1024).
