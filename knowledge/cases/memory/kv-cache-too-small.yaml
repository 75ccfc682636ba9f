title: The KV cache cannot hold one request of the full context
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'max seq len \((?P<context>\d+)\) is larger than the maximum number of tokens that can be stored in (?:the )?KV cache \((?P<fits>\d+)\)'
  - 'To serve at least one request with the model\S{0,3} max seq len \((?P<context>\d+)\)'
  - 'KV cache is needed, which is larger than the available KV cache memory'
  - 'larger than the maximum number of tokens that can be stored in KV cache'
captures:
  - 'estimated maximum model length is (?P<fits>[1-9]\d*)'
  - '(?P<needed>[\d.]{1,20}) GiB KV cache is needed.{0,70}?\((?P<left>[\d.]{1,20}) GiB'
cause: >-
  After the weights and the warm-up, the KV cache is too small for one request of {{ context ~ " tokens"
  if context else "the full context" }}.{% if needed %} That takes {{ needed }} GiB, and {{ left }} GiB is
  left.{% endif %}{% if fits %} About {{ fits }} tokens fit.{% endif %}
fixes:
  - summary: >-
      Lower --max-model-len to {{ round_down(fits, 256) or fits }}; longer requests are then refused.
    kind: args
    safety: tradeoff
    command: --max-model-len {{ round_down(fits, 256) or fits }}
    when: fits
    args:
      --max-model-len: '{{ round_down(fits, 256) or fits }}'
    gives_up: context
  - summary: >-
      Lower --max-model-len, for example to {{ [8192, context // 2] | min if context else 8192 }}; longer
      requests are then refused.
    kind: args
    safety: tradeoff
    command: --max-model-len {{ [8192, context // 2] | min if context else 8192 }}
    when: not fits
    args:
      --max-model-len: '{{ [8192, context // 2] | min if context else 8192 }}'
    gives_up: context
  - summary: >-
      Raise --gpu-memory-utilization, which leaves less headroom, or add GPUs with --tensor-parallel-size.
    kind: args
    safety: tradeoff
    command: --gpu-memory-utilization 0.95
    args:
      --gpu-memory-utilization: '0.95'
  - summary: Store the cache in 8 bits, which doubles its capacity at a small cost in accuracy.
    kind: args
    safety: tradeoff
    command: --kv-cache-dtype fp8
    args:
      --kv-cache-dtype: fp8
    gives_up: dtype
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/core/kv_cache_planning.py
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/worker/worker.py
example: |
  ValueError: The model's max seq len (65536) is larger than the maximum number of tokens that can be stored in KV cache (21904).
