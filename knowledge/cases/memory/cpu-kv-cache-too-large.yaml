title: The CPU back end cannot fit its KV cache in RAM
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'less than requested memory for kv'
  - 'leaving none for the KV cache'
  - 'less than desired CPU memory utilization'
  - 'Try increasing \W?VLLM_CPU_KVCACHE_SPACE'
context:
  - 'VLLM_CPU_KVCACHE_SPACE|memory for kv|none for the KV|CPU memory utilization'
cause: >-
  On a CPU the KV cache comes from host RAM. The amount set for it either is not free or is too small for
  the context.
fixes:
  - summary: >-
      Set VLLM_CPU_KVCACHE_SPACE to the GiB that are free, or adjust --gpu-memory-utilization, which on a
      CPU is the share of RAM.
    kind: env
    safety: tradeoff
    command: export VLLM_CPU_KVCACHE_SPACE=4
  - summary: Lower --max-model-len, so that a smaller cache is enough.
    kind: args
    safety: tradeoff
    command: --max-model-len 4096
    args:
      --max-model-len: '4096'
    gives_up: context
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/worker/cpu_worker.py
example: |
  ValueError: Available memory on node 0 (5.1/15.6 GiB) on kv cache allocation is less than requested memory for kv (12.0/14.3 GiB).
