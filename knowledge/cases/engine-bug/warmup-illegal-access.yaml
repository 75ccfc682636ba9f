title: A kernel reads out of bounds during warm-up
family: engine-bug
affected: any
signatures:
  - 'an illegal memory access was encountered'
  - 'CUDA error: (?:misaligned address|invalid configuration argument)'
  - 'Memory access fault by GPU'
context:
  - 'Capture cuda graph failed|Capturing CUDA graph|in (?:profile_run|capture_model|_dummy_run|init_cuda_graphs|kernel_warmup|compile_or_warm_up_model)\b'
confidence: possible
generic: true
cause: >-
  A GPU kernel failed on the warm-up's shapes, before any request. That is usually a defect of one kernel
  for this model, batch size and GPU.
fixes:
  - summary: >-
      Upgrade {{ engine_name }} to the latest release or nightly build, where this may be fixed; if it
      began with an upgrade, go back to the last version that worked.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: >-
      Avoid the kernel: add --enforce-eager, lower --max-num-seqs and --max-num-batched-tokens, or choose
      another attention back end.
    kind: args
    safety: tradeoff
    command: --enforce-eager
    engines:
      - vllm
    args:
      --enforce-eager: true
  - summary: >-
      Avoid the kernel: turn CUDA graphs off (--disable-cuda-graph) or lower --cuda-graph-max-bs, remove
      --enable-torch-compile, or choose another --attention-backend.
    kind: args
    safety: tradeoff
    engines:
      - sglang
sources:
  - https://github.com/sgl-project/sglang/issues/5029
  - https://github.com/sgl-project/sglang/pull/1094
example: |
  Exception: Capture cuda graph failed: CUDA error: an illegal memory access was encountered
