title: The engine folder's config.json has another layout
family: model-config
engines: [tensorrt-llm]
affected: any
signatures:
  - "KeyError: ['\"](?:builder_config|pretrained_config|build_config)"
  - key \W{0,3}builder_config\W{0,3} not found
cause: The runtime did not find the build settings in config.json. The path is a converted checkpoint rather than a built engine, or builder and runtime are different versions.
fixes:
  - summary: Point the engine directory at the output of trtllm-build, not at the converted checkpoint.
    kind: args
    safety: manual
  - summary: Rebuild the engine with the same TensorRT-LLM version as the runtime or Triton container.
    kind: package
    safety: risky
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1247
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/330
example: |
  KeyError: 'builder_config'
