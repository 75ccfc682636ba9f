title: A TPU, Gaudi or Intel GPU ran out of memory
family: memory
affected: any
signatures:
  - 'RESOURCE_EXHAUSTED.{0,120}(?:memory|hbm|allocat)'
  - 'Ran out of memory in memory space hbm'
  - 'PT_DEVMEM Allocation failed'
  - '(?:UR|PI|ZE)_(?:RESULT_)?ERROR_OUT_OF_(?:DEVICE_MEMORY|RESOURCES)'
confidence: possible
cause: >-
  The accelerator has too little memory for the weights, the cache and the compiled warm-up shapes.
fixes:
  - summary: Lower {{ flag("context") }}, {{ flag("max_seqs") }} and {{ flag("memory_fraction") }}.
    kind: args
    safety: tradeoff
    engines: [vllm, sglang]
  - summary: Lower --ubatch-size and --ctx-size, or offload fewer layers with --n-gpu-layers.
    kind: args
    safety: tradeoff
    engines: [llama.cpp]
  - summary: >-
      Spread the model over more GPUs with a larger {{ flag("tp") }}, use a GPU with more memory, or serve
      a quantized (AWQ, GPTQ, FP8) or smaller checkpoint.
    kind: hardware
    safety: manual
example: |
  RuntimeError: RESOURCE_EXHAUSTED: Error allocating device buffer: Attempting to allocate 448.00M.
