title: FlashInfer's fused all-reduce cannot create its workspace
family: distributed
affected: any
signatures:
  - 'Failed to initialize FlashInfer (?:All ?Reduce(?: fusion)? )?workspace'
  - '(?:mnnvl|trtllm)[\w ]{0,30}all_?reduce.{0,60}(?:failed|timed out)'
unless:
  - 'startup complete|fired up and ready'
cause: The fused all-reduce needs NVLink multicast between all ranks, which this topology lacks.
fixes:
  - summary: Turn the fusion off, and set VLLM_ALLREDUCE_USE_FLASHINFER=0.
    kind: args
    safety: tradeoff
    args: {--compilation-config: '{"pass_config":{"fuse_allreduce_rms":false}}'}
    env: {VLLM_ALLREDUCE_USE_FLASHINFER: '0'}
    command: --compilation-config '{"pass_config":{"fuse_allreduce_rms":false}}'
    engines:
      - vllm
  - summary: Upgrade {{ engine_name }}, whose newer releases fall back on NCCL.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/48823
  - https://github.com/vllm-project/vllm/issues/51986
example: |
  RuntimeError: Failed to initialize FlashInfer All Reduce workspace: multicast is not supported
