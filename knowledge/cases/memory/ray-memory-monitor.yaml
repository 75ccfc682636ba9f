title: Ray killed a worker because the node ran low on RAM
family: memory
affected: any
signatures:
  - 'killed due to (?:the node running low on memory|memory pressure)'
  - 'ray\.exceptions\.OutOfMemoryError'
cause: >-
  Ray ends workers once host memory passes 95%, and every rank holds weights in RAM while it loads.
fixes:
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
  - summary: >-
      Lower --swap-space and load fewer ranks at once with --max-parallel-loading-workers, or raise Ray's
      threshold with RAY_memory_usage_threshold.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/vllm-project/vllm/issues/586
example: |
  ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.
