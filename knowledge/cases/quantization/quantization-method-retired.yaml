title: The quantization format has been retired
family: quantization
engines:
  - vllm
affected: any
signatures:
  - 'quantization method \S+ is deprecated and will be removed'
  - 'Sparsity support has been removed'
cause: This release no longer runs the checkpoint's format by default.
fixes:
  - summary: Allow it while the release still has it.
    kind: args
    safety: safe
    command: --allow-deprecated-quantization
    args:
      --allow-deprecated-quantization: true
  - summary: >-
      Quantize the original model again with llm-compressor (FP8 or W4A16), or stay on an older vLLM.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/model.py
example: |
  ValueError: The quantization method fbgemm_fp8 is deprecated and will be removed in future versions of vLLM.
