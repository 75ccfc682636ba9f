title: The hierarchical cache is larger than free host memory
family: memory
engines:
  - sglang
affected: any
signatures:
  - 'Not enough host memory (?:available|for)'
  - 'No host memory is left for HiCache'
cause: Every rank reserves its own host copy of the KV cache, and together they exceed the free RAM.
fixes:
  - summary: Lower --hicache-size or --hicache-ratio, or drop --enable-hierarchical-cache.
    kind: args
    safety: tradeoff
    args: {--enable-hierarchical-cache: false}
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
sources:
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/mem_cache/pool_host/base.py
example: |
  ValueError: Not enough host memory available. Requesting 212.40 GB but only have 96.11 GB free.
