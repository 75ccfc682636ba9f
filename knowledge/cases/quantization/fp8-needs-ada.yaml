title: FP8 kernels need compute capability 8.9
family: quantization
affected: any
signatures:
  - 'fp8e4nv (?:data type )?(?:is )?not supported (?:in this architecture|on CUDA arch)'
  - '_scaled_mm is only supported on CUDA devices with compute capability'
  - 'Conversion from/to f8e4m3nv is only supported'
  - 'FP8 .{0,60}requires .{0,30}(?:compute capability|SM) ?(?:>= ?)?8\.?9'
  - 'FP8 (?:is not|cannot be) (?:supported|used) (?:on|in) (?:this|pre-)'
cause: >-
  The weights or the KV cache are FP8 (E4M3), which GPUs before Ada and Hopper, such as the A100, A10 and
  RTX 30 series, cannot compute in.
fixes:
  - summary: >-
      Serve a BF16, AWQ, GPTQ or INT8 checkpoint instead and drop any --kv-cache-dtype fp8, or move to a
      newer GPU (Ada, Hopper or later).
    kind: other-model
    safety: manual
  - summary: >-
      Upgrade {{ engine_name }}, which runs more FP8 models on Ampere through weight-only Marlin kernels.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/sgl-project/sglang/issues/5871
  - https://github.com/vllm-project/vllm/issues/18182
example: |
  ValueError("type fp8e4nv not supported in this architecture. The supported fp8 dtypes are ('fp8e4b15', 'fp8e5')")
