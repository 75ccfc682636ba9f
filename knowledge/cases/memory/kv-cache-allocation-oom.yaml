title: The planned KV cache cannot be allocated
family: memory
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
context:
  - 'in (?:_?allocate_kv_cache\w{0,10}|allocate_gpu_cache|_create_buffers|init_memory_pool|init_kv_cache|initialize_kv_cache_tensors)\b'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  The engine planned a KV cache from its memory share, but that much was not free when it came to allocate
  it. The share is too near the whole GPU, or another process grew meanwhile.{% if asked and free %} It
  asked for {{ asked }} with {{ free }} of {{ total }} free.{% endif %}
fixes:
  - summary: Lower {{ flag("memory_fraction") }}; the KV cache shrinks.
    kind: args
    safety: tradeoff
    command: '{{ flag("memory_fraction") }} 0.75'
    engines:
      - vllm
      - sglang
    args:
      '{{ flag("memory_fraction") }}': '0.75'
  - summary: >-
      Lower {{ flag("context") }} and {{ flag("max_seqs") }}, and stop other processes on the GPU.
    kind: args
    safety: tradeoff
  - summary: >-
      Free the GPU: stop the other processes that nvidia-smi lists, or pick an idle GPU with
      CUDA_VISIBLE_DEVICES.
    kind: other
    safety: manual
    command: nvidia-smi
example: |2
    File "vllm/worker/cache_engine.py", line 85, in _allocate_kv_cache
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.91 GiB.
