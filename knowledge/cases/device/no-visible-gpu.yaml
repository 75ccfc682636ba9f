title: CUDA sees no GPU
family: device
affected: any
signatures:
  - 'No CUDA GPUs are available'
  - 'no CUDA-capable device is detected'
  - 'CUDA_ERROR_NO_DEVICE|cudaErrorNoDevice'
  - 'No accelerator \(CUDA[^)]{0,60}\) (?:or platform plugin )?is available'
  - '0 active drivers \(\[\]\)\. There should only be one'
  - 'ProcessGroupNCCL is only supported with GPUs, no GPUs found'
  - 'No GPU memory values found'
  - 'CUDA_VISIBLE_DEVICES is set to empty string'
  - 'Attempting to deserialize object on a CUDA device but'
cause: 'The process sees no GPU: CUDA_VISIBLE_DEVICES is empty or names a GPU that is not there, or the container,
  job or Ray actor was given none.'
fixes:
  - summary: Check nvidia-smi in the same environment. Unset CUDA_VISIBLE_DEVICES or set it to existing
      indexes (a container counts from 0), start the container with --gpus all, and request a GPU for
      the job or Ray actor (num_gpus).
    kind: env
    safety: manual
    command: unset CUDA_VISIBLE_DEVICES
  - summary: If nvidia-smi fails too, install or reload the NVIDIA driver and restart the container;
      with no GPU at all, use the engine's CPU build.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/6896
  - https://github.com/vllm-project/vllm/blob/v0.8.5/vllm/platforms/interface.py
example: |
  RuntimeError: No CUDA GPUs are available
