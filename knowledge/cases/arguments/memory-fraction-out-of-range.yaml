title: The memory share is not between 0 and 1
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'GPU memory utilization must be less than 1'
  - 'gpu_memory_utilization Input should be (?:less|greater) than'
cause: --gpu-memory-utilization is a fraction of the GPU, not a percentage or a size.
fixes:
  - summary: Give a fraction such as 0.9.
    kind: args
    safety: safe
    command: --gpu-memory-utilization 0.9
    args:
      --gpu-memory-utilization: '0.9'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/config/cache.py
example: |
  ValueError: GPU memory utilization must be less than 1.0. Got 90.0.
