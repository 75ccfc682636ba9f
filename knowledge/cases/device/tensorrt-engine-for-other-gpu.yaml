title: The TensorRT engine was built on another kind of GPU
family: device
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'generated on an incompatible device[,.] expecting compute (?P<here>\d+\.\d) got compute (?P<built>\d+\.\d)'
cause: A TensorRT engine runs only on the GPU generation that built it, and these differ ({{ here }} and
  {{ built }}).
fixes:
  - summary: Rebuild the engine with trtllm-build on the same kind of GPU that will serve it.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/222
  - https://github.com/NVIDIA/TensorRT-LLM/issues/3031
example: |
  [TensorRT-LLM][ERROR] 6: The engine plan file is generated on an incompatible device, expecting compute 8.9 got compute 8.0, please rebuild.
