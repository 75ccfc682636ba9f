title: Some memory ran out
family: memory
affected: any
signatures:
  - '\bout of (?:device |GPU |host )?memory(?! (?:error occurs|errors?,|, consider|issues))(?<!running out of memory)'
  - '\b(?:not enough|insufficient) (?:free |GPU |device |system )?(?:memory|VRAM)'
  - 'failed to allocate .{0,40}(?:buffer|memory|bytes)'
  - '显存不足|内存不足'
confidence: possible
generic: true
cause: An allocation failed for lack of GPU or host memory.
fixes:
  - summary: >-
      Lower the context length ({{ flag("context") }}) and the number of concurrent sequences ({{
      flag("max_seqs") }}), and stop other processes on the GPU.
    kind: args
    safety: tradeoff
    operator: {name: fit_memory}
  - summary: Use a smaller or quantized model, or more GPUs or RAM.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/2248
example: |
  RuntimeError: insufficient device memory for the workspace
