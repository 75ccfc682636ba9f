title: The checkpoint was written by a newer compressed-tensors
family: quantization
affected: any
signatures:
  - 'validation errors? for Quantization(?:Args|Scheme|Config)'
  - 'validation errors? for \w+ (?:[\w.]{0,60}\.)?(?:block_structure|scale_dtype|zp_dtype|actorder|strategy|observer\w{0,8}|dynamic|transform_config)\b'
cause: >-
  The checkpoint's quantization_config has fields or values that the installed compressed-tensors does not
  know, because a newer llm-compressor wrote it.
fixes:
  - summary: >-
      Upgrade {{ engine_name }}, and with it upgrade compressed-tensors, to versions at least as new as
      the quantizer.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Quantize again with the llm-compressor release that matches the engine, or remove the unknown keys
      from quantization_config in config.json where they are null.
    kind: config
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/quantization/compressed_tensors/compressed_tensors.py
example: |
  pydantic_core._pydantic_core.ValidationError: 2 validation errors for VllmConfig
  scale_dtype
    Extra inputs are not permitted [type=extra_forbidden]
