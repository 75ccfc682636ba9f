title: TensorRT-LLM has no fused attention for this GPU
family: device
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'FMHA kernels are not found'
  - 'Unsupported architecture \(\S{0,200}fmhaRunner'
cause: The fused attention kernels do not cover this GPU, or were left out of the build.
fixes:
  - summary: Build the engine without fused context attention.
    kind: args
    safety: manual
    command: trtllm-build --context_fmha disable
  - summary: Upgrade TensorRT-LLM to a release that supports the GPU; current ones need Ampere or newer.
    kind: package
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1515
  - https://github.com/NVIDIA/TensorRT-LLM/issues/2107
example: |
  [TensorRT-LLM][ERROR] Assertion failed: FMHA kernels are not found with these parameters
