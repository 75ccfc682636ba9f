title: A Ray worker vanished without an error
family: memory
affected: any
signatures:
  - 'Worker unexpectedly exits with a connection error code 2'
confidence: possible
generic: true
cause: >-
  A worker ended without telling Ray why. While weights load, the commonest reason is the kernel's
  out-of-memory killer, since every rank needs host RAM at once.
fixes:
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
  - summary: >-
      Lower --swap-space and --max-parallel-loading-workers. If the kernel log shows no kill, look for a
      crash in that worker's own log.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/vllm-project/vllm/issues/586
example: |
  ray.exceptions.RayActorError: The actor died. Worker unexpectedly exits with a connection error code 2. End of file.
