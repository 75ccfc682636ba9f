title: The driver cannot compile the build's PTX
family: device
affected: any
signatures:
  - 'PTX was compiled with an unsupported toolchain'
  - 'cudaErrorUnsupportedPtxVersion|CUDA_ERROR_UNSUPPORTED_PTX_VERSION'
  - 'PTX JIT compil(?:ation failed|er library not found)'
cause: A kernel ships as PTX from a CUDA toolkit that is newer than the driver, so the driver cannot
  compile it for this GPU.
fixes:
  - summary: Upgrade the NVIDIA driver to one that supports the build's CUDA version. On a data-centre
      GPU, cuda-compat on LD_LIBRARY_PATH does the same (VLLM_ENABLE_CUDA_COMPATIBILITY=1 in vLLM's
      image).
    kind: hardware
    safety: manual
  - summary: Use a wheel or image that matches the driver's CUDA version, or build from source with that
      toolkit. If only an attention kernel fails, another back end avoids it (--attention-backend, or
      --mm-encoder-attn-backend TORCH_SDPA for a vision encoder).
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/pull/28305
  - https://github.com/vllm-project/vllm/issues/31700
  - https://github.com/vllm-project/vllm/pull/50872
example: |
  torch.AcceleratorError: CUDA error: the provided PTX was compiled with an unsupported toolchain.
