title: The engine judges one GPU by another's capability
family: device
engines:
  - vllm
affected: any
signatures:
  - 'no kernel image is available'
  - 'Bfloat16 is only supported on GPUs with compute capability'
  - 'is not supported for the current GPU'
context:
  - 'Detected different devices in the system'
  - 'CUDA_DEVICE_ORDER'
confidence: possible
cause: The machine mixes GPU models. CUDA and NVML number them differently, so vLLM may check or compile
  for another card than the one it runs on.
fixes:
  - summary: Make the numbering agree with nvidia-smi, and list only GPUs of one kind in
      CUDA_VISIBLE_DEVICES.
    kind: env
    safety: tradeoff
    env: {CUDA_DEVICE_ORDER: PCI_BUS_ID}
    command: export CUDA_DEVICE_ORDER=PCI_BUS_ID
  - summary: To use them together, pick what the oldest supports (--dtype float16), and put it first.
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/7472
  - https://github.com/vllm-project/vllm/issues/19741
  - https://github.com/vllm-project/vllm/pull/53834
example: |
  WARNING 03-02 10:00:00 [cuda.py:435] Detected different devices in the system: NVIDIA A10, Tesla T4. Please make sure to set `CUDA_DEVICE_ORDER=PCI_BUS_ID`
  ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0.
