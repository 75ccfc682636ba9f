title: The CPU has no kernels for this dtype
family: device
affected: any
signatures:
  - 'could not create a primitive(?: descriptor)?'
  - 'Unable to get JIT kernel for brgemm'
  - '(?:BF16|bfloat16|FP16) weight prepack needs the cpu support'
  - 'not implemented for \W{0,2}Half\b'
confidence: possible
cause: oneDNN or torch has no kernel for this dtype on this CPU; bfloat16 and float16 need AVX-512, AMX
  or their Arm counterparts.
fixes:
  - summary: Run in float32, at twice the memory (or try bfloat16 in place of float16).
    kind: args
    safety: tradeoff
    command: --dtype float32
    args:
      --dtype: float32
    gives_up: dtype
  - summary: Upgrade {{ engine_name }} or build it from source for this CPU, or move to one with AVX-512. If a
      GPU was meant to be used, check that it is visible.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/10478
  - https://github.com/vllm-project/vllm/issues/19494
example: |
  RuntimeError: could not create a primitive descriptor for the matmul primitive.
