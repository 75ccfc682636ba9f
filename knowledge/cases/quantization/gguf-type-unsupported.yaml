title: The engine cannot read this GGUF quantization
family: quantization
affected: any
signatures:
  - 'is not a valid GGMLQuantizationType'
  - 'Unsupported GGUF quantization type'
  - 'Dequantization for \w+ is not yet implemented'
cause: The file uses a quantization type that this engine or its gguf package does not implement.
fixes:
  - summary: Upgrade the gguf package and {{ engine_name }}.
    kind: package
    safety: risky
    command: pip install -U gguf
  - summary: Use a K-quant such as Q4_K_M or a safetensors checkpoint, or run this file in llama.cpp.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/layers/quantization/gguf.py
example: |
  ValueError: np.uint32(39) is not a valid GGMLQuantizationType
