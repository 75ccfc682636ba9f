title: The Metal back end does not start
family: device
engines:
  - llama.cpp
affected: any
signatures:
  - 'failed to initialize Metal backend|ggml_(?:backend_)?metal_init\(\) failed'
  - 'ggml_metal\w{0,30}: error: (?:Error Domain=|failed to (?:create|initialize|load)|load pipeline error|could
    not)'
cause: The Metal shaders could not be found or compiled on this Mac, or it has no usable Metal device,
  as in a virtual machine.
fixes:
  - summary: Upgrade llama.cpp and macOS. Build with -DGGML_METAL_EMBED_LIBRARY=ON, or point
      GGML_METAL_PATH_RESOURCES at the folder with ggml-metal.metal.
    kind: package
    safety: manual
  - summary: Run on the CPU, or build with -DGGML_METAL=OFF.
    kind: args
    safety: tradeoff
    args: {--device: none, --n-gpu-layers: '0'}
    command: --device none -ngl 0
sources:
  - https://github.com/ggml-org/llama.cpp/issues/6020
  - https://github.com/LostRuins/koboldcpp/issues/964
example: |
  llama_new_context_with_model: failed to initialize Metal backend
