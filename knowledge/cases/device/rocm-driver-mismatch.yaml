title: The amdgpu driver does not fit the ROCm libraries
family: device
affected: any
signatures:
  - 'HIP error: invalid argument'
  - 'Memory access fault by GPU node'
  - 'HW Exception by GPU node-\d+.{0,60}GPU Hang'
  - 'failed to finish discovery before timeout'
confidence: possible
cause: The GPU faulted or refused a basic call. At start-up this mostly means that the host's kernel
  driver or firmware is older than the ROCm libraries, or that an architecture override is wrong.
fixes:
  - summary: Upgrade the host's amdgpu driver, kernel and firmware to match the ROCm version of the
      image, and check HSA_OVERRIDE_GFX_VERSION.
    kind: hardware
    safety: manual
  - summary: 'Rule out single kernels: --enforce-eager, VLLM_ROCM_USE_AITER=0, or for llama.cpp the Vulkan
      back end; then upgrade {{ engine_name }}.'
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/5994
  - https://github.com/vllm-project/vllm/issues/10855
  - https://github.com/ollama/ollama/blob/v0.33.0-rc2/docs/troubleshooting.mdx
example: |
  RuntimeError: HIP error: invalid argument
