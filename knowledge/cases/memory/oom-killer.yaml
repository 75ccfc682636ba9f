title: The out-of-memory killer ended the engine
family: memory
affected: any
signatures:
  - 'OOMKilled\b(?!\W{1,4}false)'
  - 'Out of memory: Kill(?:ed)? process'
  - 'oom[-_]kill(?:er\b| events?|:|\W\.)'
  - 'killed by the OOM killer'
  - 'Memory cgroup out of memory'
unless:
  - 'some potential root causes'
cause: >-
  The kernel ended the engine because host RAM, or the memory limit of its container or job, ran out.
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
  - https://github.com/ollama/ollama/issues/9322
example: |
  kernel: Out of memory: Killed process 8123 (python3) total-vm:91230000kB, anon-rss:61200000kB
