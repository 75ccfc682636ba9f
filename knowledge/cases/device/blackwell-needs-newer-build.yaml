title: The build is older than the Blackwell GPU
family: device
affected: any
signatures:
  - 'no kernel image is available'
  - 'CUDA capability sm_1[0-2]\d is not compatible with the current PyTorch'
context:
  - '\bsm_?1[0-2]\da? is not|RTX ?(?:50[5-9]0|PRO ?[2-6]\d00)|\b50[6-9]0 ?(?:Ti|D)\b|\bG?B[23]00\b|\bGB10\b|Blackwell|DGX
    Spark|capability:? 12\.[01]'
cause: Blackwell GPUs need kernels compiled with CUDA 12.8 or later, and torch or the engine here has
  none for them.
fixes:
  - summary: Upgrade {{ engine_name }} and torch (2.7 or later) to builds for CUDA
      12.8 or later (cu128; cu130 for GB10 and B300), or use the latest image.
    kind: package
    safety: manual
    command: uv pip install -U {{ engine_package }} --torch-backend=auto
  - summary: Or build from source against that torch, with the GPU's compute capability in
      TORCH_CUDA_ARCH_LIST (12.0 for RTX 50), and VLLM_FLASH_ATTN_VERSION=2.
    kind: source
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/14452
  - https://github.com/vllm-project/vllm/issues/19906
  - https://github.com/NVIDIA/TensorRT-LLM/issues/4275
example: |
  UserWarning: NVIDIA GeForce RTX 5070 with CUDA capability sm_120 is not compatible with the current PyTorch installation.
  RuntimeError: CUDA error: no kernel image is available for execution on the device
