title: vLLM's engine core ended on SIGKILL
family: memory
engines: [vllm]
affected: any
signatures:
  - 'Failed core proc\(s\): \{[^}]{0,200}: -9\b'
confidence: possible
generic: true
cause: The engine core ended with -9, which is SIGKILL, so it could log no error. The usual sender is the kernel's out-of-memory killer, when host RAM or the container's limit runs out while weights load or kernels compile.
fixes:
  - summary: Give the machine more host RAM or swap, or raise the memory limit of the container, job or WSL (.wslconfig). The kernel log confirms an OOM kill.
    kind: hardware
    safety: manual
    command: dmesg -T | grep -i "out of memory"
  - summary: 'Use less CPU memory: cap kernel compilation with MAX_JOBS=2, drop --cpu-offload-gb, lower --swap-space or VLLM_CPU_KVCACHE_SPACE where they apply, or serve a smaller or quantized model.'
    kind: args
    safety: tradeoff
    env: {MAX_JOBS: '2'}
sources:
  - https://github.com/vllm-project/vllm/issues/45626
example: |
  RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {'EngineCore_DP0': -9}
