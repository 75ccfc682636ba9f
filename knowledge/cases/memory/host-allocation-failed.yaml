title: Host memory could not be allocated
family: memory
affected: any
signatures:
  - 'DefaultCPUAllocator: (?:can\W?t allocate|not enough) memory'
  - 'std::bad_alloc|bad allocation'
  - '(?<![\w.])MemoryError\b'
  - '\[Errno 12\]|Cannot allocate memory \((?:os error )?12\)'
  - 'memory allocation of \d+ bytes failed'
  - '(?:runtime|fatal error): out of memory'
confidence: possible
cause: >-
  The operating system refused an allocation of host memory: RAM, a container limit or ulimit -v is used
  up.
fixes:
  - summary: >-
      Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL
      (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
  - summary: >-
      Use less CPU memory: set --swap-space 0 in releases that have it (4 GiB per GPU by default), drop
      --cpu-offload-gb, cap kernel compilation with MAX_JOBS, or serve a smaller or quantized model.
    kind: args
    safety: tradeoff
    env: {MAX_JOBS: '2'}
    engines:
      - vllm
  - summary: >-
      Use less CPU memory: turn off CPU offload and the hierarchical cache, cap kernel compilation with
      MAX_JOBS, or serve a smaller or quantized model.
    kind: args
    safety: tradeoff
    engines:
      - sglang
  - summary: >-
      Use less CPU memory: lower the context size ({{ flag("context") }}), drop --mlock and --no-mmap, or
      take a smaller model or quantization.
    kind: args
    safety: tradeoff
    engines:
      - llama.cpp
      - ollama
  - summary: Serve a smaller or quantized model, or load fewer ranks at a time.
    kind: other-model
    safety: manual
    engines:
      - tgi
      - tensorrt-llm
sources:
  - https://github.com/vllm-project/vllm/issues/586
example: |
  RuntimeError: [enforce fail at alloc_cpu.cpp:117] err == 0. DefaultCPUAllocator: can't allocate memory: you tried to allocate 9663676416 bytes.
