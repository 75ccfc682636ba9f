title: The engine file was built by another TensorRT version
family: dependency
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'engine plan file is not compatible with this version of TensorRT'
  - 'Serialization assertion .{0,120}?failed'
  - 'Version tag does not match'
  - 'Assertion failed: (?:d == a \+ length|sizeof\(T\) <= remaining_buffer_size)'
  - 'Failed to deserialize cuda engine'
unless:
  - 'incompatible device|out of memory|OutOfMemory'
cause: A serialized engine loads only in the TensorRT and TensorRT-LLM version that built it.
fixes:
  - summary: Rebuild the engine with trtllm-build in the same container version that serves it.
    kind: checkpoint
    safety: manual
  - summary: Or serve it with the matching TensorRT-LLM version (the Triton image tag) that built it.
    kind: package
    safety: manual
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/424
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1838
example: |
  [TensorRT-LLM][ERROR] 6: The engine plan file is not compatible with this version of TensorRT, expecting library version 10.4.0.26 got 10.3.0.26, please rebuild.
