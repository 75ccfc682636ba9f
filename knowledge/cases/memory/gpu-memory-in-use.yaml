title: Less GPU memory is free than the engine is told to claim
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'Free memory on device (?:\S{1,12} )?\((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\) on startup is less than desired'
  - 'on startup is less than desired GPU memory utilization'
cause: >-
  --gpu-memory-utilization is a share of the whole GPU, and {{ "only %s of %s GiB is" % (free, total) if
  free else "less than that is" }} free. Another process, a desktop or an earlier server holds the rest.
fixes:
  - summary: >-
      Lower --gpu-memory-utilization to {{ "%.2f" % (free / total - 0.02) }}, which is what is free; the
      KV cache shrinks.
    kind: args
    safety: tradeoff
    command: --gpu-memory-utilization {{ "%.2f" % (free / total - 0.02) }}
    when: free and free / total > 0.1
    args:
      --gpu-memory-utilization: '{{ "%.2f" % (free / total - 0.02) }}'
  - summary: >-
      Free the GPU: stop the other processes that nvidia-smi lists, or pick an idle GPU with
      CUDA_VISIBLE_DEVICES.
    kind: other
    safety: manual
    command: nvidia-smi
  - summary: Lower --gpu-memory-utilization below the free share of the GPU.
    kind: args
    safety: tradeoff
    when: not free or free / total <= 0.1
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/worker/utils.py
example: |
  ValueError: Free memory on device cuda:0 (15.2/23.55 GiB) on startup is less than desired GPU memory utilization (0.9, 21.2 GiB).
