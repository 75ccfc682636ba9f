title: FlashAttention 3 or 4 on a GPU that it was not written for
family: device
affected: any
signatures:
  - 'FlashAttention v3 Backend requires SM'
  - 'flash_attn at sgl-kernel is only supported on sm\d+'
  - '(?:Error|Exception): .{0,80}FA[34] is only supported on devices with compute capability'
  - 'Unsupported FA version: [34]'
  - 'Only SM 1\d\.x (?:and 1\d\.x )?(?:is|are) supported'
  - 'hopper/flash_fwd_launch_template\.h:\d+\W{1,3}(?:no kernel image|invalid argument)'
cause: FlashAttention 3 is written for Hopper and version 4 for data-centre Blackwell; this GPU cannot
  run the one that was chosen.
fixes:
  - summary: Use FlashInfer, or triton, for attention (for a vision encoder, --mm-attention-backend
      triton_attn).
    kind: args
    safety: safe
    command: --attention-backend flashinfer
    engines:
      - sglang
    args:
      --attention-backend: flashinfer
  - summary: Use FlashAttention 2; newer releases take --attention-config.flash_attn_version=2.
    kind: env
    safety: safe
    command: export VLLM_FLASH_ATTN_VERSION=2
    engines:
      - vllm
    env:
      VLLM_FLASH_ATTN_VERSION: '2'
  - summary: Upgrade {{ engine_name }}, which picks a back end for newer GPUs by
      itself.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/sgl-project/sglang/issues/12178
  - https://github.com/sgl-project/sglang/issues/28297
  - https://github.com/gpustack/gpustack/issues/3326
example: |
  AssertionError: FlashAttention v3 Backend requires SM>=80 and SM<=90. Please use `--attention-backend flashinfer`.
