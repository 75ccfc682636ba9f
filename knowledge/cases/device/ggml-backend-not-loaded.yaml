title: llama.cpp has no back end for the device
family: device
engines:
  - llama.cpp
affected: any
signatures:
  - 'no backends are loaded'
  - 'no CPU backend found'
  - 'invalid value for main_gpu: \d+ \(available devices: \d+\)'
  - 'error while handling argument \W{1,3}(?:device|dev)\W{1,3}invalid device'
cause: The ggml back end for the device was not built, or its library was not found beside the program,
  so the device does not exist for llama.cpp.
fixes:
  - summary: Keep the ggml libraries next to the executable (a program that embeds the library must call
      ggml_backend_load_all), and see which devices it finds.
    kind: other
    safety: manual
    command: llama-server --list-devices
  - summary: Use a build with the back end for your GPU (-DGGML_CUDA=ON, Vulkan, HIP), and name a listed
      device in --device or --main-gpu.
    kind: package
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/pull/13395
  - https://github.com/netdur/llama_cpp_dart/issues/94
example: |
  llama_model_load_from_file_impl: no backends are loaded. hint: use ggml_backend_load() or ggml_backend_load_all()
