title: The Vulkan driver lacks a feature that llama.cpp needs
family: device
engines:
  - llama.cpp
affected: any
signatures:
  - 'does not support 16-bit storage'
  - 'ErrorExtensionNotPresent|ErrorFeatureNotPresent|ErrorIncompatibleDriver'
  - 'vk::\w+(?:::\w+)?: ErrorInitializationFailed'
  - 'Vulkan 1\.2 required|Shared memory size too small for matrix multiplication'
cause: The Vulkan device or its driver lacks an extension that the back end requires.
fixes:
  - summary: Update the GPU driver (Mesa on Linux) and llama.cpp, or choose another GPU with
      GGML_VK_VISIBLE_DEVICES.
    kind: hardware
    safety: manual
  - summary: Run on the CPU, which is slower.
    kind: args
    safety: tradeoff
    command: --device none
    args:
      --device: none
    gives_up: gpus
sources:
  - https://github.com/ggml-org/llama.cpp/issues/14559
  - https://github.com/ggml-org/llama.cpp/issues/9064
example: |
  llama_model_load: error loading model: vk::PhysicalDevice::createDevice: ErrorExtensionNotPresent
