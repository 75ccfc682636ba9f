title: The kernel compiler ran out of host memory
family: memory
affected: any
signatures:
  - 'Killed signal terminated program cc1plus'
  - '(?:nvcc|cicc|ptxas)\W{1,12}(?:error\W{1,6}\w{0,8}\W{0,3})?died due to signal 9'
  - 'FAILED: \[code=137\]'
context:
  - 'ninja|nvcc|cc1plus'
  - 'Killed|137|signal 9'
cause: >-
  Kernels are compiled at first start with one job per core, each taking several GB, and the kernel killed
  a compiler for lack of RAM.
fixes:
  - summary: Compile with fewer jobs; the first start takes longer.
    kind: env
    safety: tradeoff
    command: export MAX_JOBS=2
    env:
      MAX_JOBS: '2'
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
example: |
  c++: fatal error: Killed signal terminated program cc1plus
  RuntimeError: Ninja build failed.
