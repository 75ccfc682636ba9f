title: Pinned host memory ran out
family: memory
engines:
  - vllm
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
  - 'cudaHostAlloc.{0,40}(?:fail|out of memory)'
context:
  - 'in (?:allocate_cpu_cache|maybe_offload_to_cpu)\b(?!.{0,200} in <)|\.pin_memory\(\)'
  - 'CUDA error: out of memory'
cause: >-
  The failed allocation is page-locked host memory for the CPU cache or offloaded weights, although CUDA
  reports it as its own. WSL and small hosts allow little of it.
fixes:
  - summary: Lower --swap-space or --cpu-offload-gb, which are held in pinned CPU memory.
    kind: args
    safety: tradeoff
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
sources:
  - https://github.com/vllm-project/vllm/issues/586
example: |2
    File "vllm/worker/cache_engine.py", line 101, in allocate_cpu_cache
  RuntimeError: CUDA error: out of memory
