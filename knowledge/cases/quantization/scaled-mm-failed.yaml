title: The CUTLASS FP8 or INT8 kernel rejects this GPU or shape
family: quantization
affected: any
signatures:
  - 'No compiled cutlass_scaled_mm'
  - 'cutlass_gemm_caller.{0,120}?(?:Invalid status|Error Internal)'
  - 'Int8 not supported (?:on|for) SM\d+'
  - 'Expected b\.stride\(1\) % 16 == 0|b\.shape\[0\] % 16 == 0|mat2 shape \(.{1,20}\) must be divisible by 16'
  - 'No implemented (?:fp8_blockwise|int8)_scaled_mm for current compute'
cause: >-
  The 8-bit matrix kernel that was chosen has no variant for this GPU, or for a layer whose width is not
  aligned.
fixes:
  - summary: Upgrade {{ engine_name }}, which has more kernel variants and falls back for odd shapes.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Serve a weight-only (AWQ, GPTQ) or BF16 checkpoint, or lower the tensor parallel size.
    kind: other-model
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/54311
example: |
  RuntimeError: cutlass_gemm_caller, csrc/c3x/cutlass_gemm_caller.cuh:52, Invalid status
