title: A worker ended on SIGKILL
family: memory
affected: any
signatures:
  - 'exit ?code\W{1,3}-9\b'
  - '(?:exit(?:ed)?|return) ?(?:with )?(?:code|status)\W{1,3}(?:137|-9)\b|Exited \(137\)'
  - 'signal: killed'
  - '(?:died with|terminated (?:with|by)|received|killed by) (?:signal )?\W?(?:Signals\.)?SIGKILL'
  - '(?:shutdown with|on|by) signal 9\b'
  - 'Signal 9 \(SIGKILL\)'
unless:
  - 'Received sigquit|Scheduler hit an exception|some potential root causes'
generic: true
cause: >-
  A process of the engine got SIGKILL while starting. It cannot log that itself, and the usual sender is
  the kernel's out-of-memory killer, when host RAM or the container's limit runs out.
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
  - https://github.com/ollama/ollama/issues/10739
example: |
  Error: llama runner process has terminated: signal: killed
