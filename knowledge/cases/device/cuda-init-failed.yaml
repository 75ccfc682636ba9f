title: The CUDA driver does not initialize
family: device
affected: any
signatures:
  - 'CUDA unknown error - this may be due to an incorrectly set up environment'
  - 'CUDA driver initialization failed'
  - '(?:CUDA(?: driver)? error|failed to initialize CUDA): (?:unknown error|initialization error)'
  - '(?:cuda driver library|cudart|nvcuda) (?:init failure|failed to \w+ device context):? (?:3|999)\b'
confidence: possible
cause: CUDA could not start. The nvidia_uvm module is often stuck after a suspend or a driver update; a
  process forked after CUDA was touched fails in the same way.
fixes:
  - summary: Reload nvidia_uvm or reboot, and update the NVIDIA driver (under WSL, the Windows driver
      and WSL itself).
    kind: hardware
    safety: manual
    command: sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm
  - summary: If torch alone can use the GPU, start the workers by spawn.
    kind: env
    safety: safe
    command: export VLLM_WORKER_MULTIPROC_METHOD=spawn
    engines:
      - vllm
    env:
      VLLM_WORKER_MULTIPROC_METHOD: 'spawn'
sources:
  - https://github.com/vllm-project/vllm/issues/32611
  - https://github.com/vllm-project/vllm/issues/19077
example: |
  RuntimeError: CUDA driver initialization failed, you might not have a CUDA gpu.
