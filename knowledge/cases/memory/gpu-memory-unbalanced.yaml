title: The GPUs of one group have different amounts free
family: memory
engines:
  - sglang
affected: any
signatures:
  - 'memory capacity is unbalanced'
captures:
  - 'min_per_gpu_memory=(?P<least>\d+\.\d+), local_gpu_memory=(?P<local>\d+\.\d+)'
cause: >-
  SGLang refuses to start when free memory differs by more than a tenth between ranks.{% if least %} One
  has {{ least | round(1) }} GB and another {{ local | round(1) }} GB.{% endif %} Another process holds
  memory on one GPU, or the GPUs differ in size.
fixes:
  - summary: >-
      Free the GPU: stop the other processes that nvidia-smi lists, or pick an idle GPU with
      CUDA_VISIBLE_DEVICES.
    kind: other
    safety: manual
    command: nvidia-smi
  - summary: >-
      If the difference is intended, turn the check into a warning; the cache is then sized for the
      fullest GPU. Upgrade SGLang if the GPUs are idle, as some releases unbalanced them on their own.
    kind: env
    safety: tradeoff
    command: 'export SGLANG_ENABLE_TP_MEMORY_INBALANCE_CHECK=0  # older releases: SGL_DISABLE_TP_MEMORY_INBALANCE_CHECK=1'
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/distributed/bootstrap.py
example: |
  ValueError: The memory capacity is unbalanced. Some GPUs may be occupied by other processes.
