title: A virtual GPU lacks a CUDA memory feature
family: device
affected: any
signatures:
  - 'CUDA(?: driver)? (?:error|failure):? \W?operation not supported\b(?! on global)'
  - 'CUDA_ERROR_NOT_SUPPORTED|cudaErrorNotSupported'
confidence: possible
cause: The driver does not offer a feature that the engine uses. vGPU profiles often have unified memory
  and virtual memory management turned off.
fixes:
  - summary: Enable unified memory for the vGPU in the hypervisor (enable_uvm=1), or pass the whole GPU
      through; update an old driver.
    kind: hardware
    safety: manual
  - summary: 'Avoid those features: no expandable_segments in PYTORCH_CUDA_ALLOC_CONF, no sleep mode, and
      --enforce-eager; for llama.cpp, build with -DGGML_CUDA_NO_VMM=ON.'
    kind: env
    safety: tradeoff
    env: {PYTORCH_CUDA_ALLOC_CONF: null}
    args: {--enable-sleep-mode: false}
sources:
  - https://github.com/vllm-project/vllm/issues/5328
example: |
  RuntimeError: CUDA error: operation not supported
