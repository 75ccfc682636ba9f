title: The Vulkan driver crashed or timed out
family: device
engines:
  - llama.cpp
affected: any
signatures:
  - 'ErrorDeviceLost|vk::DeviceLostError|device lost on Vulkan'
  - 'Compute pipeline creation failed|createComputePipeline: Error'
confidence: possible
cause: >-
  The GPU driver reset the device, or could not compile a shader. It resets when one batch takes longer
  than its timeout, as happens at long contexts on integrated GPUs.
fixes:
  - summary: Update the GPU driver and llama.cpp. With AMD on Linux, raise the kernel's amdgpu.lockup_timeout.
    kind: hardware
    safety: manual
  - summary: Shorten the GPU's work with a smaller --ubatch-size or fewer layers (-ngl), or set
      GGML_VK_DISABLE_COOPMAT=1.
    kind: args
    safety: tradeoff
    env: {GGML_VK_DISABLE_COOPMAT: '1'}
sources:
  - https://github.com/ggml-org/llama.cpp/issues/9767
  - https://github.com/ggml-org/llama.cpp/issues/27076
example: |
  llama_model_load: error loading model: vk::PhysicalDevice::createDevice: ErrorDeviceLost
