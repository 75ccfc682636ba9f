title: The quantization method needs a newer GPU
family: quantization
affected: any
signatures:
  - 'quantization method (?P<method>[\w+ -]{1,30}?) is not supported for the current GPU\. Minimum capability: (?P<needed>\d+)\. Current capability: (?P<have>\d+)'
  - 'Quantization scheme is not supported for.{0,60}?(?:Min|Required) capability: (?P<needed>\d+).{0,30}?Current capability: (?P<have>\d+)'
  - 'quantization (?:method \S{1,30}|scheme) is not supported for.{0,6}the current GPU'
cause: >-
  In this release {{ method or "the checkpoint's quantization" }} needs {{ "compute capability %.1f, and
  the GPU has %.1f" % (needed / 10, have / 10) if needed else "a higher compute capability than the GPU
  has" }}.
fixes:
  - summary: >-
      Serve a checkpoint that this GPU can run, such as GPTQ or the unquantized FP16 or BF16 one, or move
      to a newer GPU{{ " of capability %.1f or more" % (needed / 10) if needed }}.
    kind: other-model
    safety: manual
  - summary: >-
      Upgrade {{ engine_name }}: later releases added fallback kernels for older GPUs, for FP8, MXFP4 and
      NVFP4 among others.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/vllm.py
example: |
  ValueError: The quantization method awq is not supported for the current GPU. Minimum capability: 75. Current capability: 70.
