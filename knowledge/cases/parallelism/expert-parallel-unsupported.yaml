title: This MoE kernel cannot run expert parallelism
family: parallelism
affected: any
signatures:
  - 'Expert Parallelism(?: / expert_map)? is (?:currently )?not supported'
  - 'Expert parallel is not supported when'
  - 'MoE is only supported (?:when|with) ep_size == 1'
  - '\bEP is not supported for'
  - 'EPLB (?:is )?(?:not|only) supported'
cause: >-
  The kernel for this model's quantized experts has no expert-parallel or load-balancing mode in this
  release.
fixes:
  - summary: >-
      Remove expert parallelism (--enable-expert-parallel, --ep-size) and --enable-eplb, and use tensor
      parallelism alone.
    kind: args
    safety: tradeoff
    args:
      --enable-expert-parallel: false
      --enable-eplb: false
  - summary: Upgrade {{ engine_name }}, or choose another MoE back end.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/model_executor/layers/quantization/fp8.py
  - https://github.com/sgl-project/sglang/blob/v0.5.5/python/sglang/srt/layers/quantization/mxfp4.py
example: |
  NotImplementedError: Expert Parallelism is not supported for fused Marlin MoE method.
